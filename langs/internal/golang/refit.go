package golang

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"

	"gutcheck/internal/source"
)

// Refit mends the imports of a file into which a function of an older version was put back,
// since Go accepts neither a missing import nor an unused one.
func (Language) Refit(tree *source.Tree, name string, spliced, older []byte) []byte {
	f, old := parse(tree, name, spliced), parse(tree, name, older)
	used, wasUsed := f.qualifiers(), parse(tree, name, tree.Read(name)).qualifiers()
	var edits source.Edits
	for _, qualifier := range slices.Sorted(maps.Keys(old.imports)) {
		if used[qualifier] && !wasUsed[qualifier] && f.imports[qualifier] == "" {
			edits.Insert(f.offset(f.syntax.Name.End()), fmt.Sprintf("; import %s %q", qualifier, old.imports[qualifier]))
		}
	}
	for _, spec := range f.syntax.Imports {
		if qualifier := importName(spec); wasUsed[qualifier] && !used[qualifier] {
			edits.Replace(f.span(spec), "_ "+spec.Path.Value)
		}
	}
	refitted, err := edits.Apply(spliced)
	if err != nil {
		return spliced
	}
	return refitted
}

// qualifiers returns the names that stand before a dot.
func (f *file) qualifiers() map[string]bool {
	names := map[string]bool{}
	for _, selector := range all[*ast.SelectorExpr](f.syntax) {
		names[identName(selector.X)] = true
	}
	return names
}
