package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
)

// shape has one letter for each result of a function. The run-time reads the same letters.
type shape string

const (
	valueResult = "v"
	pathResult  = "p"
	errorResult = "e"
	okResult    = "k" // the flag of a comma-ok result
)

func (s shape) hasValue() bool { return strings.ContainsAny(string(s), valueResult+pathResult) }

// guarded reports whether the last result says if the others can be used.
func (s shape) guarded() bool {
	return strings.HasSuffix(string(s), errorResult) || strings.HasSuffix(string(s), okResult)
}

var presenceName = regexp.MustCompile(`(?i)^(ok|found|exists?|present|hit|known)\d*$|(?-i:[a-z](Ok|OK|Found)$)`)

func (f function) shape() shape {
	results := variables(f.signature.Results)
	letters := ""
	for i, result := range results {
		last := i == len(results)-1
		switch {
		case identName(result.kind) == "error" || last && f.isOwnError(result, i):
			letters += errorResult
		case i > 0 && identName(result.kind) == "bool" && (last || identName(results[i+1].kind) == "error") && f.isPresence(result, i):
			letters += okResult
		case convention.NamesPath(f.name) || result.name != nil && convention.NamesPath(result.name.Name):
			letters += pathResult
		default:
			letters += valueResult
		}
	}
	return shape(letters)
}

// isOwnError accepts a result such as *ParseError, unless the function only makes one.
func (f function) isOwnError(result variable, index int) bool {
	name := bareName(result.kind)
	return (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Err")) &&
		slices.ContainsFunc(f.returned(index), func(value ast.Expr) bool { return identName(value) == "nil" })
}

// isPresence tells the flag of a look-up from a boolean that is part of the answer.
func (f function) isPresence(result variable, index int) bool {
	if result.usable() {
		return presenceName.MatchString(result.name.Name)
	}
	return slices.ContainsFunc(own[*ast.ReturnStmt](f.body), func(exit *ast.ReturnStmt) bool {
		if len(exit.Results) <= index {
			return false
		}
		flag := identName(exit.Results[index])
		return presenceName.MatchString(flag) || flag == "false" && isNothing(exit.Results[0])
	})
}

func isNothing(value ast.Expr) bool {
	literal, composite := value.(*ast.CompositeLit)
	return composite && len(literal.Elts) == 0 || slices.Contains([]string{"nil", "0", "-1", `""`, "false", "zero"}, types.ExprString(value))
}

// returned lists what the return statements give for one result. A call that gives all of them stands for each.
func (f function) returned(index int) []ast.Expr {
	var values []ast.Expr
	for _, exit := range own[*ast.ReturnStmt](f.body) {
		if len(exit.Results) > 0 {
			values = append(values, ast.Unparen(exit.Results[min(index, len(exit.Results)-1)]))
		} else if name := variables(f.signature.Results)[index].name; name != nil {
			values = append(values, name)
		}
	}
	return values
}

func (f function) returns(s shape) source.Returns {
	switch {
	case s.hasValue():
		return source.ReturnsValue
	case s != "" || f.panics():
		return source.ReturnsError
	}
	return source.ReturnsNothing
}

func (f function) panics() bool {
	return slices.ContainsFunc(own[*ast.CallExpr](f.body), func(call *ast.CallExpr) bool { return identName(call.Fun) == "panic" })
}

// values leaves out a wrong value that is all that the body does.
func (f function) values(s shape) []source.Value {
	only := ""
	if len(f.body.List) == 1 {
		only = oneLine(f.text(f.body.List[0]))
	}
	if s.hasValue() {
		only = strings.TrimSuffix(only, " , nil")
	}
	switch {
	case s == "" && len(f.body.List) == 0:
		return nil
	case f.returns(s) == source.ReturnsNothing, s == "" && strings.HasPrefix(only, "panic ("):
		return []source.Value{source.High}
	case only == "return true", only == "return nil" && !s.hasValue():
		return []source.Value{source.Low}
	case only == "return false", only == `return ""` && s[:1] != pathResult, f.returnsEmpty(only):
		return []source.Value{source.High}
	}
	return []source.Value{source.High, source.Low}
}

func (f function) returnsEmpty(statement string) bool {
	results := variables(f.signature.Results)
	if len(results) == 0 {
		return false
	}
	switch kind := results[0].kind.(type) {
	case *ast.ArrayType, *ast.MapType:
		return statement == "return nil" || statement == "return "+oneLine(f.text(kind))+" { }"
	case *ast.Ident:
		return statement == "return 0" && (strings.HasPrefix(kind.Name, "uint") || kind.Name == "byte")
	}
	return false
}

func (f function) takesIdentity(s shape) bool {
	params, results := variables(f.signature.Params), variables(f.signature.Results)
	if len(params) == 0 || !params[0].usable() || !s.hasValue() || s[:1] == errorResult || strings.Trim(string(s[1:]), errorResult+okResult) != "" {
		return false
	}
	first := params[0].name.Name
	for name := range assignments(f.body) {
		if name == first {
			first = "" // what is returned under that name is no longer the argument
		}
	}
	return types.ExprString(params[0].kind) == types.ExprString(results[0].kind) &&
		!slices.ContainsFunc(f.returned(0), func(value ast.Expr) bool { return first != "" && identName(value) == first })
}

// mayBeAbsent errs towards yes, since a test of presence is only empty for a result that is always there.
func (f function) mayBeAbsent(s shape) bool {
	if strings.ContainsAny(string(s), errorResult+okResult) {
		return true
	}
	for i, result := range variables(f.signature.Results) {
		if f.mayHoldNil(result.kind) && !f.neverNil(i, 0) {
			return true
		}
	}
	return false
}

func (f *file) mayHoldNil(kind ast.Expr) bool {
	switch kind := f.underlying(kind).(type) {
	case *ast.StructType:
		return false
	case *ast.ArrayType:
		return kind.Len == nil
	case *ast.Ident:
		return !isBasic(kind.Name)
	}
	return !strings.HasPrefix(f.libraryName(kind), "time.")
}

func isBasic(name string) bool {
	declared, ok := types.Universe.Lookup(name).(*types.TypeName)
	return ok && !types.IsInterface(declared.Type())
}

// maxIndirections bounds how many variables and calls are followed to learn that a value is never nil.
const maxIndirections = 5

func (f function) neverNil(index, depth int) bool {
	return !slices.ContainsFunc(f.returned(index), func(value ast.Expr) bool { return !f.isSomething(value, depth) })
}

func (f function) isSomething(value ast.Expr, depth int) bool {
	if depth > maxIndirections {
		return false
	}
	switch value := value.(type) {
	case *ast.CompositeLit, *ast.FuncLit, *ast.BasicLit, *ast.BinaryExpr:
		return true
	case *ast.UnaryExpr:
		return value.Op != token.ARROW
	case *ast.Ident:
		return value.Name == f.receiver || f.alwaysSet(value.Name, depth)
	case *ast.CallExpr:
		if callees := f.pkg().functions[identName(value.Fun)]; len(callees) == 1 {
			return callees[0].signature.Results.NumFields() == 1 && callees[0].neverNil(0, depth+1)
		}
		return identName(value.Fun) == "append" && len(value.Args) > 1 && !value.Ellipsis.IsValid() || constructorName.MatchString(bareName(value.Fun))
	}
	return false
}

var constructorName = regexp.MustCompile(`^(new|make|Sprintf?|Errorf|Split|Fields|HandlerFunc|(New|Must)([A-Z]\w*)?)$`)

func (f function) alwaysSet(variable string, depth int) (set bool) {
	for _, outer := range slices.Concat(variables(f.signature.Params), variables(f.signature.Results)) {
		if outer.usable() && outer.name.Name == variable {
			return false
		}
	}
	for name, value := range assignments(f.body) {
		if name == variable {
			if set = value != nil && f.isSomething(value, depth+1); !set {
				return false
			}
		}
	}
	return set
}
