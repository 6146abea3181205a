package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"os"
	"path"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
)

// pkg is what the production files of one folder declare, as they are built here.
type pkg struct {
	dir       string
	positions *token.FileSet
	files     []*file
	types     map[string]namedType
	typeNames []string              // in source order
	functions map[string][]function // by bare name, methods too
	constants map[string][]constant // by the name of their type
}

type namedType struct {
	file *file
	spec *ast.TypeSpec
}

type constant struct {
	name  string
	value ast.Expr
}

type (
	settingsKey struct{}
	packageKey  string
	folderKey   string
)

func settings(tree *source.Tree) gobuild.Settings {
	return source.Cached(tree, settingsKey{}, func() gobuild.Settings {
		return gobuild.NewSettings(gobuild.WithSaved(func(name string) string { return cmp.Or(tree.Env[name], os.Getenv(name)) }))
	})
}

// built reports whether the usual build includes the file.
func (f *file) built() bool { return settings(f.tree).Builds(f.path, f.content) }

// folder lists the Go files that stand in one folder.
type folder struct{ production, tests []string }

func folderOf(tree *source.Tree, dir string) folder {
	return source.Cached(tree, folderKey(dir), func() (found folder) {
		for _, name := range tree.Under(dir) {
			switch {
			case !strings.HasSuffix(name, ".go") || path.Dir(name) != dir || gobuild.Skipped(path.Base(name)):
			case strings.HasSuffix(name, "_test.go"):
				found.tests = append(found.tests, name)
			default:
				found.production = append(found.production, name)
			}
		}
		return found
	})
}

func (f *file) pkg() *pkg { return packageAt(f.tree, f.dir()) }

func packageAt(tree *source.Tree, dir string) *pkg {
	return source.Cached(tree, packageKey(dir), func() *pkg {
		p := &pkg{
			dir: dir, positions: token.NewFileSet(),
			types: map[string]namedType{}, functions: map[string][]function{}, constants: map[string][]constant{},
		}
		for _, name := range folderOf(tree, dir).production {
			if content := tree.Read(name); settings(tree).Builds(name, content) {
				p.add(parseInto(p.positions, tree, name, content))
			}
		}
		return p
	})
}

func (p *pkg) add(f *file) {
	p.files = append(p.files, f)
	for _, decl := range f.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Body != nil {
				p.functions[decl.Name.Name] = append(p.functions[decl.Name.Name], f.declared(decl))
			}
		case *ast.GenDecl:
			if decl.Tok == token.CONST {
				p.addConstants(decl)
			}
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok && spec.Name.Name != "_" {
					p.types[spec.Name.Name] = namedType{f, spec}
					p.typeNames = append(p.typeNames, spec.Name.Name)
				}
			}
		}
	}
}

// addConstants follows the rule that a constant with no value repeats the one before.
func (p *pkg) addConstants(group *ast.GenDecl) {
	var typeName string
	var value ast.Expr
	for _, spec := range group.Specs {
		spec := spec.(*ast.ValueSpec)
		if len(spec.Values) > 0 {
			typeName, value = identName(spec.Type), spec.Values[0]
			if conversion, ok := value.(*ast.CallExpr); ok && spec.Type == nil && len(conversion.Args) == 1 {
				typeName, value = identName(conversion.Fun), conversion.Args[0]
			}
		}
		if name := spec.Names[0].Name; typeName != "" && name != "_" {
			p.constants[typeName] = append(p.constants[typeName], constant{name, value})
		}
	}
}

// imported returns the repository's package that the file knows by a name, or nil.
func (f *file) imported(name string) *pkg {
	if dir, ok := resolveImport(f.tree, f.path, f.imports[name]); ok {
		return packageAt(f.tree, dir)
	}
	return nil
}

// lookUp finds the declaration of a named type of the repository.
func (f *file) lookUp(kind ast.Expr) (named namedType, ok bool) {
	switch kind := uninstantiated(ast.Unparen(kind)).(type) {
	case *ast.Ident:
		named, ok = f.pkg().types[kind.Name]
	case *ast.SelectorExpr:
		if home := f.imported(identName(kind.X)); home != nil {
			named, ok = home.types[kind.Sel.Name]
		}
	}
	return named, ok
}

// underlying follows the repository's type names as far as they go.
func (f *file) underlying(kind ast.Expr) ast.Expr {
	for range maxIndirections {
		named, ok := f.lookUp(kind)
		if !ok {
			break
		}
		f, kind = named.file, named.spec.Type
	}
	return ast.Unparen(kind)
}
