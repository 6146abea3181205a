package python

import (
	"regexp"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

var (
	declaresNothing = regexp.MustCompile(`^["']?(\w+\.)?(None|NoReturn|Never)["']?$`)
	lookUp          = regexp.MustCompile(`^(get|getattr|getenv|next|pop|match|fullmatch|search|find|first|lookup|fetchone)(_|$)`)
	emptyValue      = regexp.MustCompile(`^(False|b?""|b?''|\[\]|\{\}|\(\)|(list|dict|set|frozenset|tuple)\(\))$`)
)

func yields(function *syntax.Node) bool { return len(ownNodes(function, "yield")) > 0 }

// yieldsOnce reports whether a generator is run as a context manager, and so must yield exactly one value.
func yieldsOnce(function *syntax.Node) bool {
	return yields(function) && hasDecorator(function, "contextmanager", "asynccontextmanager", "fixture")
}

// results returns what a function returns or, if it is a generator, yields. A bare return or yield gives nil.
func results(function *syntax.Node) []*syntax.Node {
	if function.Is("lambda") {
		return []*syntax.Node{unwrapped(function.Get("body"))}
	}
	statements := ownNodes(function, "yield")
	if len(statements) == 0 {
		statements = ownNodes(function, "return_statement")
	}
	var values []*syntax.Node
	for _, statement := range statements {
		values = append(values, unwrapped(statement.Kid(0)))
	}
	return values
}

// alternatives returns the expressions of which a conditional or an "or" gives one.
func alternatives(value *syntax.Node) []*syntax.Node {
	if value = unwrapped(value); value.Is("conditional_expression", "boolean_operator") {
		return append(alternatives(value.Kid(0)), alternatives(value.Kid(-1))...)
	}
	return []*syntax.Node{value}
}

func isNone(value *syntax.Node) bool { return value == nil || value.Is("none") }

func returnsOf(function *syntax.Node) source.Returns {
	hasValue := slices.ContainsFunc(results(function), func(value *syntax.Node) bool { return !isNone(value) })
	if declared := function.Get("return_type"); declared != nil && !yields(function) {
		hasValue = !declaresNothing.MatchString(declared.Text())
	}
	switch {
	case hasValue:
		return source.ReturnsValue
	case len(ownNodes(function, "raise_statement")) > 0:
		return source.ReturnsError
	}
	return source.ReturnsNothing
}

// delegates reports whether each return hands on the result of a call. For a look-up, None is a result like any other.
func delegates(function *syntax.Node) bool {
	return !yields(function) && !slices.ContainsFunc(results(function), func(value *syntax.Node) bool {
		if value.Is("await") {
			value = value.Kid(0)
		}
		return value != nil && (!value.Is("call") || lookUp.MatchString(lastName(calleeOf(value))))
	})
}

// wrongValues leaves out a value that is all that the body does.
func wrongValues(function *syntax.Node, returns source.Returns) []source.Value {
	var only *syntax.Node
	if function.Is("lambda") {
		only = function
	} else if statements := statementsOf(function); len(statements) == 1 {
		only = statements[0]
	}
	constant := ""
	if only.Is("lambda", "return_statement") {
		constant = results(function)[0].Text()
	}
	switch {
	case returns == source.ReturnsNothing && (only.Is("pass_statement") || constant == "None" || only.Text() == "return" || only.Text() == "yield"):
		return nil
	case returns == source.ReturnsNothing, returns == source.ReturnsError && only.Is("raise_statement"), emptyValue.MatchString(constant):
		return []source.Value{source.High}
	case constant == "True":
		return []source.Value{source.Low}
	}
	return []source.Value{source.High, source.Low}
}

// leaves reports whether a statement never runs on into the next one.
func leaves(statement *syntax.Node) bool {
	if statement == nil {
		return false
	}
	switch statement.Type {
	case "return_statement", "raise_statement":
		return true
	case "block":
		return leaves(statement.Kid(-1))
	case "with_statement", "elif_clause", "else_clause", "except_clause", "except_group_clause", "finally_clause", "case_clause":
		return leaves(statement.Child("block"))
	case "if_statement":
		return statement.Child("else_clause") != nil && allLeave(statement.Kids()[1:])
	case "try_statement":
		handlers := slices.DeleteFunc(statement.Kids(), func(n *syntax.Node) bool { return !n.Is("except_clause", "except_group_clause") })
		return allLeave(handlers) && (leaves(statement.Get("body")) || leaves(statement.Child("else_clause")))
	case "match_statement":
		cases := statement.Get("body").Kids()
		return len(cases) > 0 && cases[len(cases)-1].Kid(0).Text() == "_" && allLeave(cases)
	case "while_statement":
		return statement.Get("condition").Is("true") && len(ownNodes(statement, "break_statement")) == 0
	}
	return false
}

func allLeave(statements []*syntax.Node) bool {
	return !slices.ContainsFunc(statements, func(statement *syntax.Node) bool { return !leaves(statement) })
}
