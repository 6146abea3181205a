package golang

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
)

// offer returns the case in which a guard lets the run-time call its function on other inputs, or "" if it cannot.
func (f function) offer() string {
	decl, ok := f.node.(*ast.FuncDecl)
	if !ok || slices.Contains([]string{"_", "init", "main"}, decl.Name.Name) || f.countsAllocations() {
		return ""
	}
	callee := decl.Name.Name
	var names, args, shadows, typeNames []string
	for i, each := range slices.Concat(variables(decl.Recv), variables(f.signature.Params)) {
		name, arg := "", "nil"
		if each.usable() {
			name, arg, shadows = each.name.Name, each.name.Name, append(shadows, each.name.Name)
		}
		if i == 0 && decl.Recv != nil {
			name, callee = ".", "("+types.ExprString(each.kind)+")."+callee
		}
		names, args = append(names, name), append(args, ", "+arg)
	}
	for _, each := range variables(f.signature.TypeParams) {
		typeNames = append(typeNames, each.name.Name)
	}
	if len(typeNames) > 0 {
		callee += "[" + strings.Join(typeNames, ", ") + "]"
	}
	for _, each := range variables(f.signature.Results) {
		if each.usable() {
			shadows = append(shadows, each.name.Name)
		}
	}
	if slices.ContainsFunc(tokens(callee), func(word string) bool { return word == "_" || slices.Contains(shadows, word) }) {
		return ""
	}
	return fmt.Sprintf("; case @.Compare: @.Offer(#, %q, %s%s)", strings.Join(names, ","), callee, strings.Join(args, ""))
}

// countsAllocations reports whether a test may count those of the file's package. Offered arguments escape to the heap.
func (f *file) countsAllocations() bool {
	type countingKey struct{ dir string }
	module, _ := gobuild.ModuleOf(f.tree, f.path)
	counting := source.Cached(f.tree, countingKey{module.Dir}, func() []string {
		return slices.DeleteFunc(slices.Clone(f.tree.Under(module.Dir)), func(name string) bool {
			return !strings.HasSuffix(name, "_test.go") || !bytes.Contains(f.tree.Read(name), []byte("AllocsPer"))
		})
	})
	dir := path.Dir(f.path)
	imported := path.Join(module.Path, strings.TrimPrefix(dir, module.Dir+"/"))
	if dir == module.Dir {
		imported = module.Path
	}
	return slices.ContainsFunc(counting, func(test string) bool {
		return path.Dir(test) == dir || bytes.Contains(f.tree.Read(test), []byte(`"`+imported+`"`))
	})
}
