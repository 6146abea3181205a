package cargo

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// settings are what cargo needs to be told, and what it would tell the tests.
type settings struct {
	flags, env []string
	// configured is the [env] table of cargo's configuration.
	configured map[string]string
}

// keepsSnapshots stops the common snapshot and property libraries from saving what a mutant gives.
// Backtraces are off because one can take longer than a whole test.
var keepsSnapshots = []string{
	"INSTA_UPDATE=no", "INSTA_FORCE_PASS=0", "INSTA_FORCE_UPDATE", "UPDATE_EXPECT", "UPDATE_GOLDENFILES", "SNAPSHOTS", "TRYBUILD",
	"TRYCMD", "BLESS", "PROPTEST_DISABLE_FAILURE_PERSISTENCE=1", "RUST_BACKTRACE=0",
}

func (p *project) readSettings() settings {
	s := settings{configured: map[string]string{}, env: []string{
		noDownload, "CARGO_TARGET_DIR=" + p.targetDir(), "CARGO_BUILD_BUILD_DIR=" + p.targetDir(), "CARGO_TERM_COLOR=never",
	}}
	if hasShell {
		s.env = append(s.env, "RUSTC_WORKSPACE_WRAPPER="+filepath.Join(p.cache, "rustc.sh"))
	}
	home, _ := os.UserHomeDir()
	home = cmp.Or(p.Launcher.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
	// Cargo finds the files inside the copy by itself, but not those above the user's repository.
	inside := configFiles(p.abs(p.dir), p.Root)
	above := slices.DeleteFunc(configFiles(filepath.Dir(p.Tree.Root), ""), func(file string) bool { return filepath.Dir(file) == home })
	if len(inside) == 0 {
		for _, file := range above {
			s.flags = append(s.flags, "--config", file)
		}
	}
	for _, file := range slices.Concat([]string{filepath.Join(home, "config.toml")}, above, inside) {
		p.readEnvTable(file, s.configured)
	}
	return s
}

// configFiles lists cargo's configuration files from a folder up to top, the weakest first.
func configFiles(folder, top string) []string {
	var files []string
	for ; ; folder = filepath.Dir(folder) {
		for _, name := range []string{"config", "config.toml"} {
			if info, err := os.Stat(filepath.Join(folder, ".cargo", name)); err == nil && !info.IsDir() {
				files = slices.Insert(files, 0, filepath.Join(folder, ".cargo", name))
				break
			}
		}
		if folder == top || folder == filepath.Dir(folder) {
			return files
		}
	}
}

func (p *project) readEnvTable(file string, into map[string]string) {
	var config struct{ Env map[string]any }
	content, _ := os.ReadFile(file)
	_ = toml.Unmarshal(content, &config) // cargo reports a bad file itself
	for name, entry := range config.Env {
		value, isPlain := entry.(string)
		table, _ := entry.(map[string]any)
		if !isPlain {
			value, _ = table["value"].(string)
		}
		if table["relative"] == true {
			value = filepath.Join(filepath.Dir(filepath.Dir(file)), value)
		}
		if table["force"] == true || p.Launcher.Getenv(name) == "" {
			into[name] = value
		}
	}
}

// isSerial reports whether the user has asked for one test at a time.
func (p *project) isSerial() bool {
	return cmp.Or(p.settings.configured["RUST_TEST_THREADS"], p.Launcher.Getenv("RUST_TEST_THREADS")) == "1"
}

// testEnv returns the variables that cargo test sets for a package's tests.
func (p *project) testEnv(m *member, built *products) []string {
	release, _, _ := strings.Cut(m.Version, "+")
	release, pre, _ := strings.Cut(release, "-")
	numbers := append(strings.Split(release, "."), "", "")
	cargo, _ := exec.LookPath("cargo")
	env := []string{"CARGO=" + cargo, "CARGO_MANIFEST_DIR=" + m.folder(), "CARGO_MANIFEST_PATH=" + m.ManifestPath}
	for name, value := range map[string]string{
		"NAME": m.Name, "VERSION": m.Version, "VERSION_MAJOR": numbers[0], "VERSION_MINOR": numbers[1], "VERSION_PATCH": numbers[2],
		"VERSION_PRE": pre, "AUTHORS": strings.Join(m.Authors, ":"), "DESCRIPTION": m.Description, "HOMEPAGE": m.Homepage,
		"REPOSITORY": m.Repository, "LICENSE": m.License, "LICENSE_FILE": m.LicenseFile, "README": m.Readme, "RUST_VERSION": m.RustVersion,
	} {
		env = append(env, "CARGO_PKG_"+name+"="+value)
	}
	for _, name := range slices.Sorted(maps.Keys(p.settings.configured)) {
		env = append(env, name+"="+p.settings.configured[name])
	}
	search := cmp.Or(map[string]string{"darwin": "DYLD_FALLBACK_LIBRARY_PATH", "windows": "PATH"}[runtime.GOOS], "LD_LIBRARY_PATH")
	libraries := append(slices.Clone(built.libraryPaths), filepath.SplitList(p.Launcher.Getenv(search))...)
	env = append(env, search+"="+strings.Join(libraries, string(os.PathListSeparator)))
	private := []string{"CARGO_TARGET_DIR=" + p.targetDir(), "CARGO_BUILD_BUILD_DIR=" + p.targetDir()}
	return slices.Concat(env, built.env[m.ID], private, keepsSnapshots)
}

func tomlString(text string) string {
	quoted, _ := json.Marshal(text) // JSON's escapes are a subset of TOML's
	return string(quoted)
}
