package javascript

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gutcheck/internal/source"
)

var manifestNames = []string{"package.json", "deno.json", "deno.jsonc"}

// manifest is a package.json, or else a deno.json.
type manifest struct {
	dir                           string
	Name, Main                    string
	Exports                       any
	Imports                       map[string]any
	Dependencies, DevDependencies map[string]any
}

type (
	manifestKey   struct{ dir string }
	configKey     struct{ dir string }
	dependencyKey struct{ dir, name string }
	workspacesKey struct{}
)

// readJSON allows comments and trailing commas, as tsconfig.json does. It keeps what it can of a faulty file:
// the runner reports those, and here they only leave imports unresolved.
func readJSON(tree *source.Tree, name string, into any) {
	if text, err := hujson.Standardize(append(bytes.TrimPrefix(tree.Read(name), byteOrderMark), '\n')); err == nil {
		_ = json.Unmarshal(text, into)
	}
}

func readPackage(tree *source.Tree, dir string) *manifest {
	at := slices.IndexFunc(manifestNames, func(name string) bool { return tree.Has(path.Join(dir, name)) })
	if at < 0 {
		return nil
	}
	name := path.Join(dir, manifestNames[at])
	return source.Cached(tree, manifestKey{dir}, func() *manifest {
		read := &manifest{dir: dir}
		readJSON(tree, name, read)
		return read
	})
}

func nearestPackage(tree *source.Tree, dir string) *manifest {
	if found := readPackage(tree, dir); found != nil {
		return found
	}
	if dir == "." {
		return &manifest{}
	}
	return nearestPackage(tree, path.Dir(dir))
}

// workspaces returns the repository's own packages, by name.
func workspaces(tree *source.Tree) map[string]*manifest {
	return source.Cached(tree, workspacesKey{}, func() map[string]*manifest {
		byName := map[string]*manifest{}
		for _, name := range tree.Named(manifestNames...) {
			dir := path.Dir(name)
			if read := readPackage(tree, dir); read.Name != "" && (Language{}).Role(path.Join(dir, "index.js")) != source.Ignored {
				byName[read.Name] = read
			}
		}
		return byName
	})
}

// entries lists the paths that may serve a subpath of the package; "." is the package itself.
func (m *manifest) entries(subpath string) []string {
	exports, _ := m.Exports.(map[string]any)
	hasSubpaths := false
	for key := range exports {
		hasSubpaths = hasSubpaths || strings.HasPrefix(key, ".")
	}
	switch {
	case hasSubpaths:
		return m.mapped(exports, subpath)
	case m.Exports != nil:
		return m.mapped(map[string]any{".": m.Exports}, subpath)
	case subpath == "." && m.Main != "":
		return []string{path.Join(m.dir, m.Main)}
	}
	return []string{path.Join(m.dir, subpath)}
}

func (m *manifest) mapped(patterns map[string]any, specifier string) []string {
	return joinAll(m.dir, matchPatterns(patterns, specifier))
}

func joinAll(dir string, names []string) []string {
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	return names
}

func isDependency(tree *source.Tree, dir, name string) bool {
	if name == "" || strings.HasPrefix(name, ".") {
		return false
	}
	return source.Cached(tree, dependencyKey{dir, name}, func() bool {
		if owner := readPackage(tree, dir); owner != nil && (owner.Dependencies[name] != nil || owner.DevDependencies[name] != nil) {
			return true
		}
		_, err := os.Lstat(tree.Abs(path.Join(dir, "node_modules", name)))
		return err == nil || (dir != "." && isDependency(tree, path.Dir(dir), name))
	})
}

// config is what a tsconfig.json or jsconfig.json comes to, with those that it extends.
type config struct {
	baseURL, pathsDir string
	paths             map[string]any
	checksJS          bool
}

func nearestConfig(tree *source.Tree, dir string) *config {
	return source.Cached(tree, configKey{dir}, func() *config {
		found := &config{}
		for _, name := range []string{path.Join(dir, "tsconfig.json"), path.Join(dir, "jsconfig.json")} {
			if tree.Has(name) {
				found.read(tree, name, 0)
				return found
			}
		}
		if dir == "." {
			return found
		}
		return nearestConfig(tree, path.Dir(dir))
	})
}

const maxExtends = 5

func (c *config) read(tree *source.Tree, name string, depth int) {
	var file struct {
		Extends         any
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string]any
			CheckJS *bool
		}
	}
	readJSON(tree, name, &file)
	dir, options := path.Dir(name), file.CompilerOptions
	for _, parent := range joinAll(dir, leaves(file.Extends)) {
		if depth < maxExtends {
			c.read(tree, strings.TrimSuffix(parent, ".json")+".json", depth+1)
		}
	}
	if options.BaseURL != nil {
		c.baseURL = path.Join(dir, *options.BaseURL)
	}
	if options.Paths != nil {
		c.paths, c.pathsDir = options.Paths, dir
	}
	if options.CheckJS != nil {
		c.checksJS = *options.CheckJS
	}
}

func (c *config) candidates(specifier string) []string {
	if c.baseURL == "" {
		return joinAll(c.pathsDir, matchPatterns(c.paths, specifier))
	}
	return joinAll(c.baseURL, append(matchPatterns(c.paths, specifier), specifier))
}

func checksJavaScript(tree *source.Tree, dir string) bool {
	return tree != nil && nearestConfig(tree, dir).checksJS
}
