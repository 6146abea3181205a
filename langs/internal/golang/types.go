package golang

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gutcheck/internal/source"
)

// typed is what a partial type check learnt of one file. Line mutants need it to tell a sum from a concatenation.
// It reads the repository's packages and the standard ones that they import directly; other types stay unknown.
type typed struct {
	info *types.Info
	pkg  *types.Package
}

// checker loads packages without the bodies of their functions.
type checker struct {
	tree      *source.Tree
	positions *token.FileSet
	mutex     sync.Mutex
	loaded    map[string]*types.Package
}

type checkerKey struct{}

func typeCheck(tree *source.Tree, name string, content []byte) (*file, typed) {
	c := source.Cached(tree, checkerKey{}, func() *checker {
		return &checker{tree: tree, positions: token.NewFileSet(), loaded: map[string]*types.Package{}}
	})
	c.mutex.Lock()
	defer c.mutex.Unlock()
	f := parseInto(c.positions, tree, name, content)
	files := append(c.declarations(f.dir(), name), f.syntax)
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	return f, typed{info, c.check(f.dir(), name, files, info)}
}

// declarations parses a folder of the repository, less one file.
func (c *checker) declarations(dir, except string) (files []*ast.File) {
	for _, sibling := range packageAt(c.tree, dir).files {
		if sibling.path != except {
			files = append(files, c.outline(sibling.path, sibling.content))
		}
	}
	return files
}

func (c *checker) outline(name string, content []byte) *ast.File {
	syntax, _ := parser.ParseFile(c.positions, name, string(content), parser.SkipObjectResolution)
	for _, decl := range syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return syntax
}

type importerFunc func(string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// check ignores errors. An importer of "" is a standard package, whose own imports are not followed.
func (c *checker) check(path, importer string, files []*ast.File, info *types.Info) *types.Package {
	config := types.Config{FakeImportC: true, Error: func(error) {}, Importer: importerFunc(func(imported string) (*types.Package, error) {
		if loaded := c.load(importer, imported); loaded != nil {
			return loaded, nil
		}
		return nil, fmt.Errorf("%s is not read", imported)
	})}
	checked, _ := config.Check(path, c.positions, files, info)
	return checked
}

func (c *checker) load(importer, imported string) *types.Package {
	if imported == "unsafe" {
		return types.Unsafe
	}
	if loaded, tried := c.loaded[imported]; tried || importer == "" && imported != "time" && imported != "io" {
		return loaded
	}
	c.loaded[imported] = nil // ends an import cycle
	if dir, ok := resolveImport(c.tree, importer, imported); ok {
		c.loaded[imported] = c.check(imported, dir+"/", c.declarations(dir, ""), nil)
	} else if files := c.standard(imported); len(files) > 0 {
		c.loaded[imported] = c.check(imported, "", files, nil)
	}
	return c.loaded[imported]
}

var goRoot = sync.OnceValue(func() string {
	program, _ := exec.LookPath("go")
	program, _ = filepath.EvalSymlinks(program)
	for _, root := range []string{os.Getenv("GOROOT"), filepath.Dir(filepath.Dir(program)), build.Default.GOROOT} {
		if _, err := os.Stat(filepath.Join(root, "src", "runtime")); err == nil && filepath.IsAbs(root) {
			return root
		}
	}
	return ""
})

func (c *checker) standard(imported string) (files []*ast.File) {
	if goRoot() == "" || !filepath.IsLocal(imported) {
		return nil
	}
	names, _ := filepath.Glob(filepath.Join(goRoot(), "src", imported, "*.go"))
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		if content, err := os.ReadFile(name); err == nil && settings(c.tree).Builds(filepath.Base(name), content) {
			files = append(files, c.outline(name, content))
		}
	}
	return files
}

func (t typed) isConstant(expr ast.Expr) bool { return t.info.Types[expr].Value != nil }

// constant returns the value of a constant expression, or "".
func (t typed) constant(expr ast.Expr) string {
	if value := t.info.Types[expr].Value; value != nil {
		return value.String()
	}
	return ""
}

func (t typed) is(expr ast.Expr, kind types.BasicInfo) bool {
	basic, ok := t.underlying(expr).(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func (t typed) underlying(expr ast.Expr) types.Type {
	if kind := t.info.Types[expr].Type; kind != nil {
		return kind.Underlying()
	}
	return nil
}

// callee returns the full name of the function that a call selects, such as "(*sync.Mutex).Lock", or "".
func (t typed) callee(call *ast.CallExpr) string {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		if function, ok := t.info.Uses[selector.Sel].(*types.Func); ok {
			return function.FullName()
		}
	}
	return ""
}

func (t typed) isError(expr ast.Expr) bool {
	return t.info.Types[expr].Type == types.Universe.Lookup("error").Type()
}

// other returns a literal that can take a value's place and differs from it, or "". Booleans have other mutants.
func (t typed) other(expr ast.Expr) string {
	switch value := t.constant(expr); {
	case t.is(expr, types.IsNumeric) && value == "0":
		return "1"
	case t.is(expr, types.IsNumeric):
		return "0"
	case t.is(expr, types.IsString) && value == `""`:
		return `"gutcheck-wrong"`
	case t.is(expr, types.IsString):
		return `""`
	case isNothing(expr):
		return ""
	}
	if _, generic := t.info.Types[expr].Type.(*types.TypeParam); !generic {
		switch t.underlying(expr).(type) {
		case *types.Pointer, *types.Slice, *types.Map, *types.Interface, *types.Signature, *types.Chan:
			return "nil"
		}
	}
	return ""
}

// spell returns how a file writes the type of an expression, or "" if it cannot.
func (t typed) spell(expr ast.Expr, in *file) string {
	switch kind := types.Unalias(t.info.Types[expr].Type).(type) {
	case *types.Basic:
		if kind.Info()&types.IsUntyped == 0 {
			return kind.Name()
		}
	case *types.Named:
		name := kind.Obj()
		if kind.TypeArgs().Len() == 0 && name.Pkg() == t.pkg {
			return name.Name()
		}
		if kind.TypeArgs().Len() == 0 && name.Exported() && in.imports[name.Pkg().Name()] == name.Pkg().Path() {
			return name.Pkg().Name() + "." + name.Name()
		}
	}
	return ""
}
