// Package gobuild knows the go command's rules that both the Go language and its runner need:
// modules, the files that are built, and the functions that are tests.
package gobuild

import (
	"bytes"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"gutcheck/internal/source"
)

// Module is one Go module of the repository.
type Module struct {
	Dir  string // "." is the root
	Path string
}

type modulesKey struct{}

// Modules lists the repository's own modules.
func Modules(tree *source.Tree) []Module {
	return source.Cached(tree, modulesKey{}, func() []Module {
		var modules []Module
		for _, name := range tree.Named("go.mod") {
			if !Skipped(name) {
				content := bytes.TrimPrefix(tree.Read(name), []byte("\uFEFF"))
				modules = append(modules, Module{path.Dir(name), modfile.ModulePath(content)})
			}
		}
		return modules
	})
}

// ModuleOf returns the innermost module that holds a file or folder.
func ModuleOf(tree *source.Tree, name string) (found Module, ok bool) {
	for _, module := range Modules(tree) {
		if source.Within(name, module.Dir) && (!ok || source.Within(module.Dir, found.Dir)) {
			found, ok = module, true
		}
	}
	return found, ok
}

// Relative returns the path of one of the module's folders from the module's own.
func (m Module) Relative(dir string) string {
	switch m.Dir {
	case dir:
		return "."
	case ".":
		return dir
	}
	return strings.TrimPrefix(dir, m.Dir+"/")
}

// ImportPath returns the import path of one of the module's folders.
func (m Module) ImportPath(dir string) string { return path.Join(m.Path, m.Relative(dir)) }

// Skipped reports whether the pattern ./... leaves a file out.
func Skipped(name string) bool {
	for element := range strings.SplitSeq(name, "/") {
		if element == "vendor" || element == "testdata" || strings.HasPrefix(element, "_") || strings.HasPrefix(element, ".") {
			return true
		}
	}
	return false
}

// BaseName returns the last element of an import path, less a major version.
func BaseName(importPath string) string {
	dir, base := path.Split(importPath)
	if version, ok := strings.CutPrefix(base, "v"); ok && dir != "" && version != "" && strings.Trim(version, "0123456789") == "" {
		return path.Base(dir)
	}
	return base
}
