package ambient

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/virtualenv"
)

// tools is what is known of the runtimes of a tree's languages.
type tools struct {
	env    variables
	stamps []string
	// editable lists the folders to which Python's editable installs lead.
	editable []string
}

// choosers are the files, in any folder above a project, by which tools and version managers are steered.
var choosers = []string{
	".tool-versions", "mise.toml", ".mise.toml", ".nvmrc", ".node-version", ".python-version", ".java-version", ".go-version",
	"rust-toolchain", "rust-toolchain.toml", ".cargo/config.toml", ".cargo/config", "go.work", "node_modules/.package-lock.json",
}

func toolsOf(tree *source.Tree, env variables) *tools {
	t, extensions := &tools{env: env}, map[string]bool{}
	for _, file := range tree.Paths {
		extensions[path.Ext(file)] = true
	}
	uses := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(extension string) bool { return extensions[extension] })
	}
	for dir := tree.Root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		t.files(dir, choosers...)
	}
	t.files(env.folder("", ""), ".tool-versions", ".nodenv/version", ".jenv/version", ".goenv/version", ".volta/tools/user/platform.json")
	t.files(env.folder("XDG_CONFIG_HOME", ".config"), "mise/config.toml")
	if uses(".js .cjs .mjs .jsx .ts .cts .mts .tsx") {
		t.programs("node", "bun", "deno")
	}
	if uses(".go") {
		t.programs("go", "cc")
		config, _ := os.UserConfigDir() // without one there is no such file
		t.files(config, "go/env")
		t.files("", env["GOENV"])
		t.files(env["GOROOT"], "VERSION")
	}
	if uses(".rs") {
		t.programs("cargo", "rustc", "cc")
		t.files(env.folder("CARGO_HOME", ".cargo"), "config.toml", "config")
		t.files(env.folder("RUSTUP_HOME", ".rustup"), "settings.toml", "toolchains/*/bin/rustc")
	}
	if uses(".java .kt") {
		t.programs("java", "mvn", "gradle")
		t.files(env["JAVA_HOME"], "release", "bin/java")
		t.files(env.folder("", ".m2"), "settings.xml", "toolchains.xml")
		t.files(env.folder("GRADLE_USER_HOME", ".gradle"), "gradle.properties", "init.gradle", "init.d/*")
	}
	if uses(".py") {
		t.python(tree)
	}
	return t
}

// glob treats dir as a plain path, whatever characters it has.
func glob(dir, pattern string) []string {
	found, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
	for i, name := range found {
		found[i] = filepath.Join(dir, name)
	}
	return found
}

func (t *tools) files(dir string, patterns ...string) {
	for _, pattern := range patterns {
		paths := []string{filepath.Join(dir, pattern)}
		if strings.Contains(pattern, "*") {
			paths = glob(dir, pattern)
		}
		for _, file := range paths {
			if found := stamp(file); found != "" && filepath.IsAbs(file) {
				t.stamps = append(t.stamps, found)
			}
		}
	}
}

// programs stamps the first of each name on PATH, and returns their paths as found and with links resolved.
func (t *tools) programs(names ...string) []string {
	var paths []string
	for _, name := range names {
		for _, dir := range filepath.SplitList(t.env["PATH"]) {
			program := filepath.Join(dir, name)
			if runtime.GOOS == "windows" {
				program += ".exe"
			}
			if resolved, err := filepath.EvalSymlinks(program); err == nil {
				t.stamps, paths = append(t.stamps, stamp(resolved)), append(paths, program, resolved)
				break
			}
		}
	}
	return paths
}

func (t *tools) python(tree *source.Tree) {
	prefixes := []string{t.env["VIRTUAL_ENV"], t.env["CONDA_PREFIX"], t.env.folder("PYTHONUSERBASE", ".local")}
	for _, program := range t.programs("python3", "python", "pytest") {
		prefix := filepath.Dir(filepath.Dir(program))
		prefixes = append(prefixes, prefix, filepath.Join(prefix, "local"))
		if filepath.Base(filepath.Dir(program)) == "shims" {
			t.files(prefix, "version")
			prefixes = slices.Concat(prefixes, glob(prefix, "versions/*"), glob(prefix, "installs/python/*"))
		}
	}
	for _, file := range append(tree.Named("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "pytest.ini", "tox.ini", "requirements.txt"), ".") {
		prefixes = slices.Concat(prefixes, virtualenv.In(tree.Abs(path.Dir(file))), virtualenv.Managed(tree, path.Dir(file)))
	}
	slices.Sort(prefixes)
	for _, prefix := range slices.DeleteFunc(slices.Compact(prefixes), func(prefix string) bool { return prefix == "" }) {
		t.files(prefix, "pyvenv.cfg", "bin/python", "Scripts/python.exe")
		for _, packages := range slices.Concat(glob(prefix, "lib/python*/*-packages"), glob(prefix, "Lib/site-packages")) {
			t.sitePackages(packages)
		}
	}
}

// pathInFinder matches the absolute paths in the import hook that setuptools or editables writes.
var pathInFinder = regexp.MustCompile(`['"]((?:/|[A-Za-z]:\\)[^'"\n]+)['"]`)

func (t *tools) sitePackages(dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be read cannot be imported
	for _, entry := range entries {
		name := entry.Name()
		file := filepath.Join(dir, name)
		if name != "__pycache__" {
			t.stamps = append(t.stamps, name)
		}
		switch extension := filepath.Ext(name); {
		case extension == ".dist-info":
			t.files(file, "RECORD")
		case extension == ".pth" || extension == ".egg-link":
			for line := range strings.Lines(read(file)) {
				if line = strings.TrimSpace(line); line != "" && line != "." && !strings.HasPrefix(line, "import") && line[0] != '#' {
					t.editable = append(t.editable, resolve(dir, line))
				}
			}
		case extension == ".py" && strings.Contains(name, "_editable_"):
			for _, match := range pathInFinder.FindAllStringSubmatch(read(file), -1) {
				t.editable = append(t.editable, match[1], match[1]+".py")
			}
		case entry.Type()&fs.ModeSymlink != 0:
			t.editable = append(t.editable, file)
		}
	}
}
