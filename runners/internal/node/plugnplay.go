package node

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/pnp"
	"gutcheck/internal/trial"
)

// plugAndPlayHome gives the nearest folder, from dir up to the root, where Yarn has installed with no node_modules.
func plugAndPlayHome(root, dir string) (home string, found bool) {
	for ; ; dir = path.Dir(dir) {
		home = filepath.Join(root, filepath.FromSlash(dir))
		if _, err := os.Stat(filepath.Join(home, pnp.Script)); err == nil || dir == path.Dir(dir) {
			return home, err == nil
		}
	}
}

// findPlugged finds a dependency of the workspace at dir, or of one around it.
func findPlugged(root, dir, name string) (module, error) {
	home, found := plugAndPlayHome(root, dir)
	if !found {
		return module{}, errNoModule
	}
	content, err := os.ReadFile(filepath.Join(home, pnp.Data))
	if err != nil {
		content, _ = os.ReadFile(filepath.Join(home, pnp.Script)) // with no map, nothing is installed
	}
	packages := pnp.Read(content)
	workspace, _ := filepath.Rel(home, filepath.Join(root, filepath.FromSlash(dir))) // one lies in the other
	for workspace = filepath.ToSlash(workspace); ; workspace = path.Dir(workspace) {
		if location := packages.Dependency(workspace, name); location != "" {
			found := module{folder: filepath.Join(home, filepath.FromSlash(location)), plugged: plugged{home, workspace}}
			manifest, err := readThroughZip(filepath.Join(pnp.Real(home, location), "package.json"))
			if err != nil {
				return found, err
			}
			return found, json.Unmarshal(manifest, &found)
		}
		if workspace == "." {
			return module{}, errNoModule
		}
	}
}

func readThroughZip(file string) ([]byte, error) {
	archive, member, isZipped := strings.Cut(filepath.ToSlash(file), ".zip/")
	if !isZipped {
		return os.ReadFile(file)
	}
	files, err := zip.OpenReader(archive + ".zip")
	if err != nil {
		return nil, err
	}
	defer files.Close()
	return fs.ReadFile(files, member)
}

// plugged is where Plug'n'Play has a module: the folder of the map, and in it the workspace that depends on the module.
type plugged struct{ home, workspace string }

// plant puts the planted project in that workspace's place, under a map that leads to the same packages.
func (p plugged) plant(project map[string][]byte) map[string][]byte {
	planted := map[string][]byte{}
	for name, content := range project {
		planted[path.Join(p.workspace, name)] = content
	}
	// Wherever it is planted, this many steps up reach the top. The copy then makes the paths exact.
	deep := filepath.VolumeName(p.home) + strings.Repeat(string(filepath.Separator)+"_", 64)
	isInstalled := func(onDisk string) bool { return strings.Contains(filepath.ToSlash(onDisk), "/node_modules/") }
	for _, name := range []string{pnp.Script, pnp.Data, pnp.Loader} {
		if content, err := os.ReadFile(filepath.Join(p.home, name)); err == nil {
			planted[name] = pnp.Move(content, p.home, deep, isInstalled)
		}
	}
	return planted
}

var earlierPlugAndPlay = regexp.MustCompile(`--(require|experimental-loader) +("[^"]*\.pnp\.[^"]*"|\S*\.pnp\.\S*)`)

// withPlugAndPlay adds to a script's variables the NODE_OPTIONS that `yarn run` would. If Yarn started gutcheck, those
// that lead to the user's tree are taken out.
func withPlugAndPlay(workspace trial.Workspace, dir string, env []string) []string {
	home, found := plugAndPlayHome(workspace.Root, dir)
	if !found {
		return env
	}
	options := "--require " + strconv.Quote(filepath.Join(home, pnp.Script))
	if _, err := os.Stat(filepath.Join(home, pnp.Loader)); err == nil {
		loader := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(home), pnp.Loader)}
		options += " --experimental-loader " + loader.String()
	}
	return append(slices.Clip(env), "NODE_OPTIONS="+options+" "+earlierPlugAndPlay.ReplaceAllString(variable(workspace, env, "NODE_OPTIONS"), ""))
}
