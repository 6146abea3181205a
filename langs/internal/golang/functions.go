package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"gutcheck/internal/source"
)

// function is a declaration or a function literal that gets a row of its own.
type function struct {
	*file
	name, qualified string
	node            ast.Node
	signature       *ast.FuncType
	body            *ast.BlockStmt
	receiver        string
	top             ast.Decl // the declaration of the file that holds it
	isRegistered    bool
}

func (f *file) declared(decl *ast.FuncDecl) function {
	found := function{f, decl.Name.Name, decl.Name.Name, decl, decl.Type, decl.Body, "", decl, false}
	for _, receiver := range variables(decl.Recv) {
		found.qualified = bareName(receiver.kind) + "." + found.name
		if receiver.usable() {
			found.receiver = receiver.name.Name
		}
	}
	return found
}

func (f *file) functions() []function {
	var found []function
	for _, decl := range f.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Body != nil && decl.Name.Name != "_" {
				found = append(found, f.declared(decl).withNested()...)
			}
		case *ast.GenDecl:
			for _, callback := range f.callbacks(decl) {
				found = append(found, callback.withNested()...)
			}
		}
	}
	return found
}

// callbacks lists the outermost function literals of package-level variables, named after their key or variable.
func (f *file) callbacks(decl *ast.GenDecl) []function {
	var found []function
	ast.PreorderStack(decl, nil, func(node ast.Node, stack []ast.Node) bool {
		literal, ok := node.(*ast.FuncLit)
		if !ok {
			return true
		}
		callback := function{file: f, node: literal, signature: literal.Type, body: literal.Body, top: decl}
		for depth, outer := range stack {
			switch outer := outer.(type) {
			case *ast.ValueSpec:
				index := slices.IndexFunc(outer.Values, func(value ast.Expr) bool { return value == append(stack, node)[depth+1] })
				callback.name = outer.Names[min(max(index, 0), len(outer.Names)-1)].Name
				callback.qualified = callback.name
			case *ast.KeyValueExpr:
				callback.name = keyName(f.text(outer.Key))
				callback.qualified += "." + callback.name
			}
		}
		found = append(found, callback)
		return false
	})
	return found
}

func keyName(key string) string {
	if text, err := strconv.Unquote(key); err == nil && text != "" {
		return text
	}
	return key
}

// withNested returns the function, then the named literals and the handlers in it.
func (f function) withNested() []function {
	found := []function{f}
	names, handlers := literalNames(f.body), f.handlerNames(f.body)
	ast.Inspect(f.body, func(node ast.Node) bool {
		literal, _ := node.(*ast.FuncLit)
		name := names[literal] + handlers[literal]
		if name == "" {
			return true
		}
		nested := function{f.file, name, f.qualified + "." + name, literal, literal.Type, literal.Body, "", f.top, handlers[literal] != ""}
		if nested.isRegistered { // what stands in it is named after the function around it
			found = append(found, nested)
			return true
		}
		found = append(found, nested.withNested()...)
		return false
	})
	return found
}

// literalNames gives the variable that each function literal is stored in.
func literalNames(body ast.Node) map[*ast.FuncLit]string {
	names := map[*ast.FuncLit]string{}
	for name, value := range assignments(body) {
		if literal, ok := value.(*ast.FuncLit); ok && name != "_" {
			names[literal] = name
		}
	}
	return names
}

// assignments yields each variable that is declared or set, with its value. That is nil where the source does not spell it out.
func assignments(body ast.Node) func(yield func(string, ast.Expr) bool) {
	return func(yield func(string, ast.Expr) bool) {
		for node := range ast.Preorder(body) {
			var targets, values []ast.Expr
			switch node := node.(type) {
			case *ast.AssignStmt:
				targets, values = node.Lhs, node.Rhs
			case *ast.ValueSpec:
				targets, values = expressions(node.Names), node.Values
			case *ast.IncDecStmt:
				targets = []ast.Expr{node.X}
			case *ast.RangeStmt:
				targets = []ast.Expr{node.Key, node.Value}
			}
			for i, target := range targets {
				var value ast.Expr
				if len(values) == len(targets) {
					value = ast.Unparen(values[i])
				}
				if name := identName(target); name != "" && !yield(name, value) {
					return
				}
			}
		}
	}
}

func expressions(names []*ast.Ident) []ast.Expr {
	exprs := make([]ast.Expr, len(names))
	for i, name := range names {
		exprs[i] = name
	}
	return exprs
}

func (f *file) describeFunctions() []source.Function {
	unbuilt := ""
	if !f.built() {
		unbuilt = "its file's name or //go:build line leaves it out (GOFLAGS can set -tags)"
	}
	var described []source.Function
	for i, found := range f.functions() {
		described = append(described, found.describe())
		described[i].Unbuilt = unbuilt
	}
	return described
}

func (f function) describe() source.Function {
	shape := f.shape()
	described := source.Function{
		Name: f.name, Qualified: f.qualified, Registered: f.isRegistered,
		Line: f.line(f.node.Pos()), EndLine: f.line(f.node.End()), Span: f.span(f.node),
		Digest:  digest(f.text(f.node)),
		Returns: f.returns(shape), MayBeAbsent: f.mayBeAbsent(shape), Values: f.values(shape),
		TakesIdentity: f.takesIdentity(shape), Complexity: f.complexity(),
	}
	if !f.body.Rbrace.IsValid() {
		described.Doubt = "its body does not parse"
	}
	return described
}

func (f function) complexity() int {
	count, names, handlers := 1, literalNames(f.body), f.handlerNames(f.body)
	ast.Inspect(f.body, func(node ast.Node) bool {
		branches := false
		switch node := node.(type) {
		case *ast.FuncLit:
			return names[node]+handlers[node] == ""
		case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt:
			branches = true
		case *ast.CaseClause:
			branches = node.List != nil
		case *ast.CommClause:
			branches = node.Comm != nil
		case *ast.BinaryExpr:
			branches = node.Op == token.LAND || node.Op == token.LOR
		}
		if branches {
			count++
		}
		return true
	})
	return count
}
