package rust

import (
	"maps"
	"slices"
	"strings"

	"gutcheck/internal/cargotoml"
)

// maxHops bounds a chain of imports, which may be a cycle.
const maxHops = 6

// definition is what a path leads to: a module, an item of the repository, or else a path outside it.
type definition struct {
	module  *module // the module itself, or the one that holds item
	item    *node
	foreign []string
}

func (d definition) isModule() bool { return d.module != nil && d.item == nil }

func (d definition) same(other definition) bool {
	return d.item != nil && other.item != nil && d.module.same(other.module) && d.item.Get("name").Text() == other.item.Get("name").Text()
}

// resolve follows a path as code in m would.
func (m *module) resolve(path []string) definition { return m.follow(path, maxHops) }

func (m *module) follow(path []string, hops int) definition {
	if len(path) == 0 || hops == 0 {
		return definition{foreign: path}
	}
	found := m.first(path[0], hops)
	for _, name := range path[1:] {
		next, ok := definition{}, false
		if found.isModule() {
			next, ok = found.module.lookup(name, hops)
		}
		if !ok {
			next = definition{foreign: append(slices.Clip(found.foreign), name)}
		}
		found = next
	}
	return found
}

// first resolves the name that starts a path.
func (m *module) first(name string, hops int) definition {
	if found, ok := m.lookup(name, hops); ok {
		return found
	}
	if library := m.libraries()[name]; library != nil {
		return definition{module: moduleOf(m.tree, library.LibRoot())}
	}
	// In the 2015 edition, imports start at the root.
	if root := m.root(); hops < maxHops && root.items[name] != nil {
		found, _ := root.lookup(name, hops)
		return found
	}
	return definition{foreign: []string{name}}
}

// libraries returns the crates of the repository that m may name.
func (m *module) libraries() map[string]*cargotoml.Manifest {
	owner := cargotoml.Owner(m.tree, m.file)
	if owner == nil {
		return nil
	}
	libraries := owner.LocalDependencies(m.tree)
	if m.root().file != owner.LibRoot() && m.tree.Has(owner.LibRoot()) {
		libraries[owner.LibName()] = owner
	}
	return libraries
}

func (m *module) lookup(name string, hops int) (definition, bool) {
	item, imported := m.items[name], m.imports[name]
	switch {
	case name == "crate":
		return definition{module: m.root()}, true
	case name == "self":
		return definition{module: m}, true
	case name == "super":
		return definition{module: m.parent}, m.parent != nil
	case item.Is("mod_item"):
		child := m.child(item)
		return definition{module: child}, child != nil
	case item != nil:
		return definition{module: m, item: item}, true
	case imported != nil && imported[0] == name:
		return definition{foreign: imported}, true
	case imported != nil:
		return m.follow(imported, hops-1), true
	}
	return m.lookupInGlobs(name, hops)
}

func (m *module) lookupInGlobs(name string, hops int) (definition, bool) {
	for seen, queue := map[*module]bool{m: true}, []*module{m}; len(queue) > 0; queue = queue[1:] {
		for _, from := range queue[0].globbed() {
			if from.items[name] != nil || from.imports[name] != nil {
				return from.lookup(name, hops)
			}
			if !seen[from] {
				seen[from], queue = true, append(queue, from)
			}
		}
	}
	return definition{}, false
}

// globbed returns the modules whose names m imports with a star. Their own paths are not sought in globs.
func (m *module) globbed() []*module {
	var modules []*module
	for _, path := range m.globs {
		current := m
		for i := 0; i < len(path) && current != nil; i++ {
			current = current.submodule(path[i], i == 0)
		}
		if current != nil {
			modules = append(modules, current)
		}
	}
	return modules
}

func (m *module) submodule(name string, isFirst bool) *module {
	if m.items[name].Is("mod_item") || name == "crate" || name == "self" || name == "super" {
		found, _ := m.lookup(name, 1)
		return found.module
	}
	if !isFirst {
		return nil
	}
	if library := m.libraries()[name]; library != nil {
		return moduleOf(m.tree, library.LibRoot())
	}
	return nil
}

// sees reports whether code in m may use an item or field of home that has this visibility modifier.
func (m *module) sees(home *module, visibility *node) bool {
	switch text := strings.ReplaceAll(visibility.Text(), " ", ""); text {
	case "pub":
		return true
	case "", "pub(self)":
		return m.within(home)
	case "pub(super)":
		return m.within(home.parent)
	}
	return m.within(home.root())
}

// spell returns a path by which code in m can name an item, or "".
func (m *module) spell(wanted definition) string {
	name := wanted.item.Get("name").Text()
	if m.resolve([]string{name}).same(wanted) {
		return name
	}
	var chain []*module
	for at := wanted.module; at != nil; at = at.parent {
		chain = slices.Insert(chain, 0, at)
	}
	path := m.crateName(chain[0])
	if path == "" || !m.sees(wanted.module, wanted.item.Child("visibility_modifier")) {
		return ""
	}
	// A private module on the way is often made up for by a re-export above it.
	reexport := ""
	for i, at := range chain {
		if i > 0 {
			if !m.sees(at.parent, at.declaration.Child("visibility_modifier")) {
				return reexport
			}
			path += "::" + at.declaration.Get("name").Text()
		}
		if found, _ := at.lookup(name, maxHops); found.same(wanted) {
			reexport = path + "::" + name
		}
	}
	return reexport
}

func (m *module) crateName(root *module) string {
	if m.within(root) {
		return "crate"
	}
	libraries := m.libraries()
	for _, name := range slices.Sorted(maps.Keys(libraries)) {
		if libraries[name].LibRoot() == root.file {
			return "::" + name
		}
	}
	return ""
}
