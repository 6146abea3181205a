package confine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"gutcheck/internal/gobuild"
)

// readByTools are the parts of the real home folder that the private one links to.
var readByTools = strings.Fields(`
	.gitconfig .gitignore .gitignore_global .git-credentials .netrc .config/git
	.asdf .asdfrc .tool-versions .config/mise .local/share/mise .local/state/mise .proto .nix-profile .local/bin
	.nvm .volta .fnm .local/share/fnm .nodenv .bun .deno .npmrc .npm/_npx .node_modules .yarnrc .yarnrc.yml .yarn
	.config/pnpm .local/share/pnpm .cache/node/corepack .cache/ms-playwright .cache/puppeteer .cache/Cypress
	Library/pnpm Library/Caches/ms-playwright
	.pyenv .python-version .local/lib .local/pipx .local/share/pipx .local/share/uv .local/share/virtualenvs .virtualenvs .conda .condarc
	.config/pip .config/uv .config/pypoetry .cache/pypoetry/virtualenvs Library/Python Library/Caches/pypoetry/virtualenvs
	.goenv sdk .cache/sccache .cache/ccache .config/sccache .config/ccache
	.sdkman .jenv .jdks .mavenrc Library/Java
	.rbenv .gem .dotnet .nuget`)

// xdgFolders are the variables that move parts of the home folder.
var xdgFolders = map[string]string{
	"XDG_CACHE_HOME": ".cache", "XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share", "XDG_STATE_HOME": ".local/state",
}

// HomeEnv returns the variables that move the home folder to a private one, and keep build tools on their caches.
// Those are named by their real paths, which are part of what the tools know their cached builds by.
func HomeEnv(private string, added map[string]string) map[string]string {
	env := map[string]string{}
	if runtime.GOOS == "windows" {
		return env
	}
	for name, folder := range toolFolders(getenvWith(added)) {
		env[name] = folder
	}
	for name, folder := range xdgFolders {
		if os.Getenv(name) != "" {
			env[name] = filepath.Join(private, folder)
		}
	}
	if gobuild.WithSaved(os.Getenv)("GOTMPDIR") != "" {
		env["GOTMPDIR"] = private
	}
	env["HOME"] = private
	return env
}

// home is the private home folder. It starts empty but for links to what tools read.
type home struct {
	private, real string
	mutex         sync.Mutex
	// links holds the target of each link, by its path.
	links map[string]string
}

func newHome(r *rules) *home {
	h := &home{private: r.Home, real: r.realHome, links: map[string]string{}}
	if h.real == "" || runtime.GOOS == "windows" {
		return h
	}
	for _, name := range readByTools {
		target := filepath.Join(h.real, name)
		for variable, folder := range xdgFolders {
			if moved := os.Getenv(variable); moved != "" && within(name, folder) {
				target = moved + strings.TrimPrefix(name, folder)
			}
		}
		h.offer(name, target)
	}
	h.offer(".m2", filepath.Join(javaHome(), ".m2"))
	for _, path := range r.allowed {
		if within(path, h.real) && path != h.real && !within(path, r.Repo) {
			h.offer(strings.TrimPrefix(path, h.real), path)
		}
	}
	return h
}

func (h *home) offer(name, target string) {
	path := filepath.Join(h.private, name)
	for link := range h.links {
		if within(path, link) {
			return
		}
		if within(link, path) && exists(target) {
			delete(h.links, link)
		}
	}
	if exists(target) {
		h.links[path] = target
	}
}

// furnish makes the folder, and each link that is missing.
func (h *home) furnish() error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if err := os.MkdirAll(h.private, 0o700); err != nil {
		return err
	}
	// Tests may have left links of their own here, which must not lead this process astray.
	root, err := os.OpenRoot(h.private)
	if err != nil {
		return err
	}
	defer root.Close()
	for path, target := range h.links {
		if name, _ := filepath.Rel(h.private, path); !exists(path) {
			err = errors.Join(err, root.MkdirAll(filepath.Dir(name), 0o700), root.Symlink(target, name))
		}
	}
	// In a new home folder the go command would start a process for its telemetry, on every probe.
	mode := ".config/go/telemetry/mode"
	if runtime.GOOS == "darwin" {
		mode = "Library/Application Support/go/telemetry/mode"
	}
	if !exists(filepath.Join(h.private, mode)) && root.MkdirAll(filepath.Dir(mode), 0o700) == nil {
		_ = root.WriteFile(mode, []byte("off"), 0o600)
	}
	return err
}

// lendAll links to everything in the real home folder that the private one lacks.
func (h *home) lendAll() (takeBack func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	var lent []string
	var lend func(name string)
	lend = func(name string) {
		entries, _ := os.ReadDir(filepath.Join(h.real, name))
		for _, entry := range entries {
			path, target := filepath.Join(h.private, name, entry.Name()), filepath.Join(h.real, name, entry.Name())
			info, err := os.Lstat(path)
			if errors.Is(err, fs.ErrNotExist) && os.Symlink(target, path) == nil {
				lent, h.links[path] = append(lent, path), target
			} else if err == nil && info.IsDir() {
				lend(filepath.Join(name, entry.Name()))
			}
		}
	}
	if h.real != "" && runtime.GOOS != "windows" {
		lend(".")
	}
	return func() {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		for _, path := range lent {
			if target, _ := os.Readlink(path); target == h.links[path] {
				_ = os.Remove(path)
			}
			delete(h.links, path)
		}
	}
}
