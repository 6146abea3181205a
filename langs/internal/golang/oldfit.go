package golang

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// fit returns the imports that only an old version of the function needs, or why it cannot be called from today's.
func (f function) fit(old function) (imports map[string]string, refusal string) {
	if f.typesOf(f.signature.Params) != old.typesOf(old.signature.Params) || f.typesOf(f.signature.Results) != old.typesOf(old.signature.Results) {
		return nil, source.Misfit
	}
	used, complaints := f.checkInPlace(old)
	if len(complaints) > 0 && f.built() && !f.hasDotImport() && !old.hasDotImport() {
		// What the check says of today's version too comes from how little it reads.
		_, usual := f.checkInPlace(f)
		if slices.ContainsFunc(complaints, func(complaint string) bool { return !slices.Contains(usual, complaint) }) {
			return nil, source.Misfit
		}
	}
	imports = map[string]string{}
	for _, name := range used {
		switch imported := old.imports[name]; {
		case imported == "" || f.imports[name] == imported:
		case f.imports[name] == "" && f.canImport(imported):
			imports[name] = imported
		default:
			return nil, "its old body needs an import that is gone"
		}
	}
	switch {
	case f.heading() != old.heading():
		return nil, "it was another kind of function"
	case slices.ContainsFunc(own[ast.Expr](old.body), isRecover) || f.watchesFrames():
		return nil, "its old body cannot run a call deeper"
	}
	return imports, ""
}

func (f *file) typesOf(fields *ast.FieldList) string {
	var kinds []string
	for _, each := range variables(fields) {
		kinds = append(kinds, strings.ReplaceAll(oneLine(f.text(each.kind)), "interface { }", "any"))
	}
	return strings.Join(kinds, ",")
}

// heading is what else two versions must share. In a literal, other names of parameters could hide those around it.
func (f function) heading() string {
	switch {
	case is[*ast.FuncLit](f.node):
		return oneLine(f.text(f.signature))
	case f.signature.TypeParams != nil:
		return oneLine(f.text(f.signature.TypeParams))
	}
	return f.typesOf(f.receiverList())
}

func (f *file) hasDotImport() bool {
	return slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return importName(spec)[0] == '.' })
}

// canImport holds for a package that surely is there, and that makes no cycle.
func (f *file) canImport(imported string) bool {
	first, _, _ := strings.Cut(imported, "/")
	_, isOwn := resolveImport(f.tree, f.path, imported)
	isStandard := !strings.Contains(first, ".") && !isOwn && imported != "C"
	return isStandard || imported != "C" && slices.ContainsFunc(f.pkg().files, func(sibling *file) bool {
		return slices.Contains(slices.Collect(maps.Values(sibling.imports)), imported)
	})
}

type framesKey string

// watchesFrames reports whether the package looks at its callers, or its tests count allocations, which a second body
// can add to by making an argument escape.
func (f *file) watchesFrames() bool {
	return source.Cached(f.tree, framesKey(f.dir()), func() bool {
		return slices.ContainsFunc(f.pkg().files, func(sibling *file) bool { return bytes.Contains(sibling.content, []byte("runtime.Caller")) }) ||
			slices.ContainsFunc(folderOf(f.tree, f.dir()).tests, func(name string) bool { return bytes.Contains(f.tree.Read(name), []byte("AllocsPerRun")) })
	})
}

// sureComplaint matches the errors that do not come from a package being unknown.
var sureComplaint = regexp.MustCompile(`^undefined: | undefined \(type |^unknown field |^(not enough|too many) arguments |^assignment mismatch|` +
	`mismatched types|^cannot (use|convert) [^:]*$`)

// checkInPlace type-checks a version of the function in today's package, with every other package unknown. That
// takes milliseconds, where the compiler would take a whole build. It returns the names of the imports in use.
func (f function) checkInPlace(version function) (used, complaints []string) {
	clause, whole := f.offset(f.syntax.Name.End()), f.span(f.node)
	before := string(f.content[:clause])
	for name, imported := range version.imports {
		if f.imports[name] == "" && name[0] != '.' {
			before += fmt.Sprintf("; import %s %q", name, imported)
		}
	}
	before += string(f.content[clause:whole.Start])
	text, p := version.text(version.node), f.pkg()
	spliced := parseInto(p.positions, f.tree, f.path, []byte(before+text+string(f.content[whole.End:])))
	start, end := spliced.positions.Pos(len(before)), spliced.positions.Pos(len(before)+len(text))
	holdsIt := func(decl ast.Decl) bool { return decl.Pos() <= start && end <= decl.End() }
	files := []*ast.File{withoutBodies(spliced.syntax, holdsIt)}
	for _, sibling := range p.files {
		if sibling.path != f.path {
			files = append(files, withoutBodies(sibling.syntax, holdsIt))
		}
	}
	config := types.Config{
		FakeImportC: true,
		Importer: importerFunc(func(imported string) (*types.Package, error) {
			return types.NewPackage(imported, usualName(imported)), errors.ErrUnsupported
		}),
		Error: func(err error) {
			if found, ok := errors.AsType[types.Error](err); ok && start <= found.Pos && found.Pos < end && sureComplaint.MatchString(found.Msg) && !strings.Contains(found.Msg, "invalid type") {
				complaints = append(complaints, found.Msg)
			}
		},
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	_, _ = config.Check(f.dir(), p.positions, files, info) // its errors went to Error
	for name, object := range info.Uses {
		if _, isImport := object.(*types.PkgName); isImport && start <= name.Pos() && name.Pos() < end {
			used = append(used, name.Name)
		}
	}
	if len(complaints) > 0 && slices.ContainsFunc(p.files, embedsImportedType) {
		complaints = slices.DeleteFunc(complaints, func(complaint string) bool { return strings.Contains(complaint, " undefined (type ") })
	}
	return used, complaints
}

// embedsImportedType reports whether a type of the file may have members that the check cannot see.
func embedsImportedType(f *file) bool {
	isImported := func(field *ast.Field) bool {
		return len(field.Names) == 0 && is[*ast.SelectorExpr](uninstantiated(pointee(field.Type)))
	}
	return slices.ContainsFunc(all[*ast.StructType](f.syntax), func(s *ast.StructType) bool { return slices.ContainsFunc(s.Fields.List, isImported) }) ||
		slices.ContainsFunc(all[*ast.InterfaceType](f.syntax), func(i *ast.InterfaceType) bool { return slices.ContainsFunc(i.Methods.List, isImported) })
}

func withoutBodies(whole *ast.File, keep func(ast.Decl) bool) *ast.File {
	outlined := *whole
	outlined.Decls = slices.Clone(whole.Decls)
	for i, decl := range outlined.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && !keep(decl) {
			bodiless := *function
			bodiless.Body, outlined.Decls[i] = nil, &bodiless
		}
	}
	return &outlined
}
