package gobuild

import (
	"go/ast"
	"go/doc"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is a kind of test function. The go command runs the kinds in this order.
type Kind int

// The kinds.
const (
	UnitTest Kind = iota
	FuzzTarget
	Example
)

// Test is a function that "go test" runs.
type Test struct {
	Decl *ast.FuncDecl
	Kind Kind
	// Output is what an Example must print.
	Output string
}

// Tests lists a file's tests in source order. The file must have been parsed with its comments.
func Tests(file *ast.File) []Test {
	outputs := map[string]string{}
	for _, example := range doc.Examples(file) {
		if example.Output != "" || example.EmptyOutput {
			outputs["Example"+example.Name] = example.Output
		}
	}
	var tests []Test
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || function.Recv != nil || function.Body == nil {
			continue
		}
		output, isExample := outputs[function.Name.Name]
		switch {
		case isExample:
			tests = append(tests, Test{function, Example, output})
		case hasPrefixWord(function.Name.Name, "Test") && takes(function, "T"):
			tests = append(tests, Test{Decl: function, Kind: UnitTest})
		case hasPrefixWord(function.Name.Name, "Fuzz") && takes(function, "F"):
			tests = append(tests, Test{Decl: function, Kind: FuzzTarget})
		}
	}
	return tests
}

// TestMain returns the file's func TestMain(*testing.M), or nil.
func TestMain(file *ast.File) *ast.FuncDecl {
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if ok && function.Recv == nil && function.Body != nil && function.Name.Name == "TestMain" && takes(function, "M") {
			return function
		}
	}
	return nil
}

// hasPrefixWord accepts TestTotal and Test_total, and not Testimony.
func hasPrefixWord(name, prefix string) bool {
	rest, ok := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

// takes reports whether the only parameter points to the named type, under whatever name "testing" was imported.
func takes(function *ast.FuncDecl, typeName string) bool {
	if function.Type.Params.NumFields() != 1 {
		return false
	}
	pointer, ok := function.Type.Params.List[0].Type.(*ast.StarExpr)
	if !ok {
		return false
	}
	if selector, ok := pointer.X.(*ast.SelectorExpr); ok {
		return selector.Sel.Name == typeName
	}
	name, ok := pointer.X.(*ast.Ident)
	return ok && name.Name == typeName
}
