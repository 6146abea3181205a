// Package cargotoml reads what the Rust language and the cargo runner both need from Cargo.toml files.
package cargotoml

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"gutcheck/internal/source"
)

// Name is the file name of a manifest.
const Name = "Cargo.toml"

// Manifest is one Cargo.toml.
type Manifest struct {
	Dir       string `toml:"-"`
	Package   *struct{ Name string }
	Workspace *struct {
		Members, Exclude []string
		Dependencies     map[string]any
	}
	Lib                       Target
	Bin, Test, Bench, Example []Target
	Features                  map[string][]string
	Target                    map[string]dependencyTables
	dependencyTables
}

type dependencyTables struct {
	Dependencies    map[string]any
	DevDependencies map[string]any `toml:"dev-dependencies"`
}

// Target is a [lib], [[bin]] or like table.
type Target struct {
	Name, Path string
	Harness    *bool
	ProcMacro  bool `toml:"proc-macro"`
}

type manifestKey string

// In returns the manifest in a folder, or nil. One that does not parse is empty: cargo explains it better.
func In(tree *source.Tree, dir string) *Manifest {
	return source.Cached(tree, manifestKey(dir), func() *Manifest {
		content := tree.Read(path.Join(dir, Name))
		if content == nil {
			return nil
		}
		manifest := &Manifest{Dir: dir}
		_ = toml.Unmarshal(bytes.TrimPrefix(content, []byte("\uFEFF")), manifest)
		return manifest
	})
}

// Nearest returns the first wanted manifest in dir or above it, or nil.
func Nearest(tree *source.Tree, dir string, wanted func(*Manifest) bool) *Manifest {
	for ; ; dir = path.Dir(dir) {
		if manifest := In(tree, dir); manifest != nil && wanted(manifest) {
			return manifest
		}
		if dir == path.Dir(dir) {
			return nil
		}
	}
}

// Owner returns the manifest of the package that holds a file, or nil.
func Owner(tree *source.Tree, file string) *Manifest {
	return Nearest(tree, path.Dir(file), func(m *Manifest) bool { return m.Package != nil })
}

// IsWorkspace reports whether the manifest is the root of a workspace.
func (m *Manifest) IsWorkspace() bool { return m.Workspace != nil }

// LibName is the name by which other crates refer to the package's library.
func (m *Manifest) LibName() string { return identifier(cmp.Or(m.Lib.Name, m.Package.Name)) }

// LibRoot is the root file of the package's library, which need not exist.
func (m *Manifest) LibRoot() string { return path.Join(m.Dir, cmp.Or(m.Lib.Path, "src/lib.rs")) }

// LocalDependencies returns the packages of the repository that this one depends on, by their name in its code.
func (m *Manifest) LocalDependencies(tree *source.Tree) map[string]*Manifest {
	declared := map[string]any{}
	for _, tables := range m.Target {
		maps.Copy(declared, tables.Dependencies)
		maps.Copy(declared, tables.DevDependencies)
	}
	maps.Copy(declared, m.DevDependencies)
	maps.Copy(declared, m.Dependencies)

	local := map[string]*Manifest{}
	for name, entry := range declared {
		table, _ := entry.(map[string]any)
		base := m
		if table["workspace"] == true {
			if base = Nearest(tree, m.Dir, (*Manifest).IsWorkspace); base == nil {
				continue
			}
			table, _ = base.Workspace.Dependencies[name].(map[string]any)
		}
		relative, isLocal := table["path"].(string)
		dir := path.Join(base.Dir, relative)
		if !isLocal || path.IsAbs(relative) || source.Within(dir, "..") {
			continue
		}
		if found := In(tree, dir); found != nil && found.Package != nil {
			if table["package"] == nil {
				name = found.LibName()
			}
			local[identifier(name)] = found
		}
	}
	return local
}

func identifier(name string) string { return strings.ReplaceAll(name, "-", "_") }
