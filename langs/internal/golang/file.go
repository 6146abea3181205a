package golang

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
)

// file is one parsed version of a file.
type file struct {
	tree      *source.Tree
	path      string
	content   []byte
	syntax    *ast.File
	positions *token.File
	damaged   bool
	tooDeep   bool
	imports   map[string]string // import paths, by the name that the file uses
}

func parse(tree *source.Tree, name string, content []byte) *file {
	return parseInto(token.NewFileSet(), tree, name, content)
}

func parseInto(set *token.FileSet, tree *source.Tree, name string, content []byte) *file {
	if content == nil {
		content = []byte{} // nil would make the parser open the file
	}
	base := set.Base()
	syntax, err := parser.ParseFile(set, name, content, parser.ParseComments|parser.SkipObjectResolution)
	f := &file{tree, name, content, syntax, set.File(token.Pos(base)), err != nil, exceedsDepth(err), map[string]string{}}
	for _, spec := range syntax.Imports {
		f.imports[importName(spec)], _ = strconv.Unquote(spec.Path.Value)
	}
	return f
}

func exceedsDepth(err error) bool {
	list, _ := errors.AsType[scanner.ErrorList](err)
	return slices.ContainsFunc(list, func(e *scanner.Error) bool { return e.Msg == "exceeded max nesting depth" })
}

// importName returns the name that a file uses for a package, or a dot and the path for a dot import.
func importName(spec *ast.ImportSpec) string {
	imported, _ := strconv.Unquote(spec.Path.Value)
	switch {
	case spec.Name == nil:
		return usualName(imported)
	case spec.Name.Name == ".":
		return "." + imported
	}
	return spec.Name.Name
}

// usualName guesses a package's name from its path: "gopkg.in/yaml.v3" and "example.com/go-yaml/v2" give "yaml".
func usualName(importPath string) string {
	name, _, _ := strings.Cut(gobuild.BaseName(importPath), ".")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(name, "go-"), "-go"), "-", "")
}

func (f *file) dir() string { return path.Dir(f.path) }

func (f *file) offset(pos token.Pos) int { return f.positions.Offset(pos) }

// line ignores //line directives.
func (f *file) line(pos token.Pos) int { return f.positions.PositionFor(pos, false).Line }

func (f *file) span(node ast.Node) source.Span {
	start := f.offset(node.Pos())
	return source.Span{Start: start, End: max(start, f.offset(node.End()))}
}

func (f *file) text(node ast.Node) string {
	span := f.span(node)
	return string(f.content[span.Start:span.End])
}

// libraryName returns "net/http.Handler" for http.Handler, and "" for anything that is not a name of another package.
func (f *file) libraryName(expr ast.Expr) string {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		if imported := f.imports[identName(selector.X)]; imported != "" {
			return imported + "." + selector.Sel.Name
		}
	}
	return ""
}

func (f *file) comments() []source.Comment {
	var comments []source.Comment
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			text, line := comment.Text[2:], f.line(comment.Pos())
			if strings.HasPrefix(comment.Text, "/*") {
				text = strings.TrimSuffix(text, "*/")
			}
			before := f.content[:f.offset(comment.Pos())]
			before = bytes.TrimPrefix(before[bytes.LastIndexByte(before, '\n')+1:], []byte("\uFEFF"))
			comments = append(comments, source.Comment{
				Line: line, EndLine: line + strings.Count(text, "\n"), Text: strings.TrimSpace(text), Trailing: len(bytes.TrimSpace(before)) > 0,
			})
		}
	}
	return comments
}

// tokens splits source text, less comments and the separators that only a line break calls for.
func tokens(text string) []string {
	var lexer scanner.Scanner
	lexer.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var found []string
	for {
		_, kind, literal := lexer.Scan()
		closes := kind == token.RBRACE || kind == token.RPAREN || kind == token.RBRACK || kind == token.EOF
		if last := len(found) - 1; closes && last >= 0 && (found[last] == ";" || found[last] == ",") {
			found = found[:last]
		}
		switch {
		case kind == token.EOF:
			return found
		case !kind.IsLiteral():
			literal = kind.String()
		case strings.HasPrefix(literal, "`"):
			literal = strconv.Quote(strings.Trim(literal, "`"))
		}
		found = append(found, literal)
	}
}

// oneLine returns source text with the same meaning and no line break.
func oneLine(text string) string { return strings.Join(tokens(text), " ") }

func digest(texts ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(oneLine(strings.Join(texts, "\n")))))
}

func identName(expr ast.Expr) string {
	if name, ok := ast.Unparen(expr).(*ast.Ident); ok {
		return name.Name
	}
	return ""
}

// bareName returns the last name in a function or type expression: Parse for url.Parse, List for *List[T].
func bareName(expr ast.Expr) string {
	if selector, ok := uninstantiated(pointee(expr)).(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return identName(uninstantiated(pointee(expr)))
}

func pointee(expr ast.Expr) ast.Expr {
	if pointer, ok := ast.Unparen(expr).(*ast.StarExpr); ok {
		return ast.Unparen(pointer.X)
	}
	return ast.Unparen(expr)
}

func uninstantiated(expr ast.Expr) ast.Expr {
	switch generic := expr.(type) {
	case *ast.IndexExpr:
		return generic.X
	case *ast.IndexListExpr:
		return generic.X
	}
	return expr
}

// variable is one parameter or result.
type variable struct {
	name *ast.Ident // nil if it has none
	kind ast.Expr
}

func (v variable) usable() bool { return v.name != nil && v.name.Name != "_" }

func variables(fields *ast.FieldList) []variable {
	if fields == nil {
		return nil
	}
	var found []variable
	for _, field := range fields.List {
		if len(field.Names) == 0 {
			found = append(found, variable{nil, field.Type})
		}
		for _, name := range field.Names {
			found = append(found, variable{name, field.Type})
		}
	}
	return found
}

// own lists the nodes of one type in a function's body, outside the function literals in it.
func own[Node ast.Node](body ast.Node) []Node {
	var found []Node
	ast.Inspect(body, func(node ast.Node) bool {
		if match, ok := node.(Node); ok {
			found = append(found, match)
		}
		_, nested := node.(*ast.FuncLit)
		return !nested
	})
	return found
}

// all lists the nodes of one type at any depth.
func all[Node ast.Node](root ast.Node) []Node {
	var found []Node
	for node := range ast.Preorder(root) {
		if match, ok := node.(Node); ok {
			found = append(found, match)
		}
	}
	return found
}
