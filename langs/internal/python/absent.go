package python

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/langs/internal/syntax"
)

const maxTracing = 4

var (
	declaresOptional = regexp.MustCompile(`\b(None|Optional)\b`)
	declaresAnything = regexp.MustCompile(`^["']?(\w+\.)?(Any|object)["']?$`)
	innerArguments   = regexp.MustCompile(`\b(?:list|List|dict|Dict|tuple|Tuple|set|Set|Sequence|Mapping|Iterable|Iterator|Generator|Callable)\[[^\[\]]*\]`)
	className        = regexp.MustCompile(`^_?[A-Z]|^cls$`)

	// neverNone names the functions and methods of the standard library that always give a value.
	neverNone = set(`abs all any bin bool bytearray bytes chr dict divmod enumerate filter float format frozenset hash hex int
		isinstance iter len list map max min ord pow range repr reversed round set sorted str sum tuple zip
		capitalize casefold center copy count decode deepcopy encode endswith findall hexdigest index isoformat items join keys
		ljust lower lstrip partition removeprefix removesuffix replace rjust rsplit rstrip split splitlines startswith strftime
		strip sub title total_seconds upper values zfill dumps defaultdict deque quantize read_text read_bytes resolve`)
	neverNoneModules = set("math statistics os.path datetime datetime.datetime date time itertools functools textwrap base64 hashlib uuid")
)

// mayBeAbsent reports whether a function can return None. Where it has no declared type and that cannot be told,
// the answer is yes: a test for None is then not accused.
func mayBeAbsent(function *syntax.Node) bool { return tracer{function, maxTracing}.returnsNone() }

// tracer follows a result back through the variables and functions of one file.
type tracer struct {
	function *syntax.Node
	depth    int
}

func (t tracer) returnsNone() bool {
	if yields(t.function) && !yieldsOnce(t.function) {
		return false
	}
	values := results(t.function)
	if declared := t.function.Get("return_type"); declared != nil && !declaresAnything.MatchString(declared.Text()) {
		return isOptional(declared.Text()) || t.namesOptional(declared) || slices.ContainsFunc(values, func(value *syntax.Node) bool {
			return slices.ContainsFunc(alternatives(value), isNone)
		})
	}
	fallsOff := t.function.Is("function_definition") && !yields(t.function) && !leaves(t.function.Get("body"))
	return fallsOff || slices.ContainsFunc(values, t.canBeNone)
}

// isOptional tells "int | None" from "list[int | None]".
func isOptional(annotation string) bool {
	for innerArguments.MatchString(annotation) {
		annotation = innerArguments.ReplaceAllString(annotation, "")
	}
	return declaresOptional.MatchString(annotation)
}

// namesOptional reports whether an annotation is an alias, in this file, of an optional type.
func (t tracer) namesOptional(declared *syntax.Node) bool {
	return slices.ContainsFunc(t.function.Ancestor("module").Kids(), func(statement *syntax.Node) bool {
		alias, _, _ := strings.Cut(strings.TrimPrefix(statement.Text(), "type "), "=")
		alias, _, _ = strings.Cut(alias, ":")
		return statement.Is("expression_statement", "type_alias_statement") && strings.TrimSpace(alias) == declared.Text() &&
			isOptional(statement.Text())
	})
}

func (t tracer) canBeNone(value *syntax.Node) bool {
	if value = unwrapped(value); isNone(value) || t.depth == 0 {
		return true
	}
	switch value.Type {
	case "conditional_expression":
		return t.canBeNone(value.Kid(0)) || t.canBeNone(value.Kid(-1))
	case "boolean_operator":
		return t.canBeNone(value.Get("right")) || value.Get("operator").Is("and") && t.canBeNone(value.Get("left"))
	case "await", "named_expression", "assignment":
		return t.canBeNone(value.Kid(-1))
	case "call":
		return t.callCanBeNone(value.Get("function"))
	case "identifier":
		return t.storedCanBeNone(value, t.function) && t.storedCanBeNone(value, t.function.Ancestor("module"))
	case "attribute":
		isConstant := className.MatchString(value.Get("object").Text()) && className.MatchString(lastName(value))
		return !isConstant && t.storedCanBeNone(value, ownerClass(t.function))
	case "subscript":
		return value.Child("slice") == nil && t.canBeNone(value.Get("value"))
	}
	return false
}

func (t tracer) callCanBeNone(callee *syntax.Node) bool {
	name, receiver := lastName(callee), callee.Get("object").Text()
	scope := t.function.Ancestor("module")
	if receiver == "self" || receiver == "cls" {
		scope = ownerClass(t.function).Get("body")
	}
	if receiver == "" || receiver == "self" || receiver == "cls" {
		for _, statement := range scope.Kids() {
			if called := definitionIn(statement); called.Is("function_definition") && called.Get("name").Text() == name {
				return tracer{called, t.depth - 1}.returnsNone()
			}
		}
	}
	return !neverNone[name] && !className.MatchString(name) && !neverNoneModules[receiver]
}

// storedCanBeNone reports whether a variable or attribute is never assigned in a scope, or may be given None there.
func (t tracer) storedCanBeNone(target, scope *syntax.Node) bool {
	assigned, absent := false, false
	scope.Walk(func(n *syntax.Node) bool {
		if n.Is("assignment") && n.Get("left").Text() == target.Text() {
			inner := tracer{t.function, t.depth - 1}
			if around := n.Ancestor("function_definition"); around != nil {
				inner.function = around
			}
			assigned, absent = true, absent || inner.canBeNone(n.Get("right"))
		}
		return !absent && (n == scope || !scope.Is("module") || !n.Is("function_definition") || n.Get("body").Child("global_statement") != nil)
	})
	return absent || !assigned
}

// definitionIn returns a statement without its decorators.
func definitionIn(statement *syntax.Node) *syntax.Node {
	if statement.Is("decorated_definition") {
		return statement.Get("definition")
	}
	return statement
}
