package golang

import (
	"go/ast"
	"maps"
	"slices"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

// testCode is what the test files of one package declare besides tests.
type testCode struct {
	path    string // of the file that is being read
	helpers map[string]function
	methods []function
}

type testFilesKey string

// testCode reads the file together with the other test files of its package.
func (f *file) testCode() testCode {
	siblings := source.Cached(f.tree, testFilesKey(f.dir()), func() (files []*file) {
		for _, name := range folderOf(f.tree, f.dir()).tests {
			if content := f.tree.Read(name); settings(f.tree).Builds(name, content) {
				files = append(files, parse(f.tree, name, content))
			}
		}
		return files
	})
	code := testCode{path: f.path, helpers: map[string]function{}}
	for _, sibling := range append(slices.Clip(siblings), f) {
		if sibling != f && (sibling.path == f.path || sibling.syntax.Name.Name != f.syntax.Name.Name) {
			continue
		}
		for _, decl := range sibling.syntax.Decls {
			switch decl, ok := decl.(*ast.FuncDecl); {
			case !ok || decl.Body == nil:
			case decl.Recv == nil:
				code.helpers[decl.Name.Name] = sibling.declared(decl)
			default:
				code.methods = append(code.methods, sibling.declared(decl))
			}
		}
	}
	return code
}

// tests returns the file's tests, and the helpers of its package that they lead to.
func (f *file) tests() ([]source.Test, map[string]*steps.Node) {
	code := f.testCode()
	var tests []source.Test
	var bodies []*steps.Node
	for _, found := range gobuild.Tests(f.syntax) {
		test := f.describeTest(found, code)
		tests, bodies = append(tests, test), append(bodies, test.Body)
	}
	helpers := map[string]*steps.Node{}
	for i := 0; i < len(bodies); i++ {
		bodies[i].Walk(func(node *steps.Node) bool {
			if helper, ok := code.helpers[node.Text]; ok && node.Kind == steps.Name && helpers[node.Text] == nil {
				helpers[node.Text] = newLowering(helper, code).closure(helper.node, helper.signature, helper.body)
				bodies = append(bodies, helpers[node.Text])
			}
			return true
		})
	}
	return tests, helpers
}

func (f *file) describeTest(found gobuild.Test, code testCode) source.Test {
	declared := f.declared(found.Decl)
	l := newLowering(declared, code)
	if found.Kind == gobuild.Example {
		l.output = &found.Output
	}
	body := l.block(found.Decl.Body)
	digested := []string{f.text(found.Decl.Type.Params), f.text(found.Decl.Body), strings.Join(strings.Fields(found.Output), " ")}
	for _, method := range l.suiteMethods() {
		body.Kids = append(body.Kids, newLowering(method, code).block(method.body))
		digested = append(digested, method.text(method.body))
	}
	switch found.Kind {
	case gobuild.FuzzTarget:
		body.Kids = []*steps.Node{l.check(found.Decl, steps.Other, "fuzz target", l.node(found.Decl, steps.Func, "", body.Kids...))}
	case gobuild.Example:
		// What it calls may print too. The check comes first, so that it is not read as one of what a result did.
		body.Kids = slices.Insert(body.Kids, 0, l.check(found.Decl, steps.Other, "Output"))
	}
	test := source.Test{
		Name: declared.name, Line: f.line(found.Decl.Pos()), EndLine: f.line(found.Decl.End()),
		Digest: digest(digested...), Disabled: l.skipsAtOnce(found.Decl.Body), Pin: l.pin(),
	}
	if !f.damaged {
		test.Body = body
	}
	return test
}

// suiteMethods returns the tests and hooks of the testify suites that a test runs. They are its subtests.
func (l *lowering) suiteMethods() []function {
	suites := map[string]bool{}
	for _, call := range all[*ast.CallExpr](l.body) {
		if l.libraryName(call.Fun) == testify+"suite.Run" {
			for _, name := range all[*ast.Ident](l.body) {
				suites[name.Name] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(l.code.methods), func(method function) bool {
		owner, _, _ := strings.Cut(method.qualified, ".")
		return !suites[owner] || !strings.HasPrefix(method.name, "Test")
	})
}

func (l *lowering) skipsAtOnce(body *ast.BlockStmt) bool {
	return slices.ContainsFunc(body.List, func(statement ast.Stmt) bool {
		call := callIn(statement)
		return call != nil && strings.HasPrefix(l.testingMethod(call), "Skip")
	})
}

// pin writes an assertion in the test's own style, for the first project function whose value it gets.
func (l *lowering) pin() string {
	got, plain := "got", true
	for _, call := range all[*ast.CallExpr](l.body) {
		if callee, known := l.projectCallee(call); known && callee.shape().hasValue() {
			_, isNamed := callee.underlying(variables(callee.signature.Results)[0].kind).(*ast.Ident)
			got += strings.Repeat(", _", len(callee.shape())-1)
			plain = isNamed || strings.Count(string(callee.shape()), valueResult) > 1
			break
		}
	}
	asserts := slices.ContainsFunc(slices.Collect(maps.Values(l.imports)), func(imported string) bool { return imported == testify+"assert" })
	switch {
	case l.output != nil:
		return "fmt.Println({call})\n// Output: {result}"
	case asserts && got == "got":
		return "assert.EqualValues(t, {result}, {call})"
	case plain:
		return "if " + got + " := {call}; got != {result} {\n\tt.Errorf(\"got %v\", got)\n}"
	}
	return "if " + got + " := {call}; !reflect.DeepEqual(got, {result}) {\n\tt.Errorf(\"got %+v\", got)\n}"
}
