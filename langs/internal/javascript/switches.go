package javascript

import (
	"fmt"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/mutate"
)

// placedSwitch is a mutant with the expression that tells whether it is on.
type placedSwitch struct {
	mutate.Mutant
	isOn string
	// infected reaches its infection check, if it has one.
	infected string
}

func isOn(id int) string {
	if id == 0 {
		return ""
	}
	return fmt.Sprintf(`(typeof %s=="function"&&%[1]s(%d).on)`, enter, id)
}

// addSwitches only adds text around operands, and never repeats one, so that switches nest and lines keep their numbers.
func (w *rewriter) addSwitches(switches []source.Switch) {
	var nodes []*node
	byNode := map[*node][]placedSwitch{}
	for wanted, found := range mutate.Switches(switches, w.mutants, w.refused) {
		n := found.Node.Tree()
		if byNode[n] == nil {
			nodes = append(nodes, n)
		}
		byNode[n] = append(byNode[n], placedSwitch{found, isOn(wanted.ID), isOn(wanted.InfectionCheck)})
	}
	// A statement that starts with a parenthesis would continue the line before it.
	opened := map[*node]bool{}
	for _, n := range nodes {
		if statement := n.Ancestor("expression_statement"); statement != nil && statement.Span.Start == n.Span.Start && !opened[statement] {
			opened[statement] = true
			w.wrap(statement.Kid(0).Span, "void 0,", "")
		}
	}
	for _, n := range nodes {
		w.switchNode(n, byNode[n])
	}
}

func (w *rewriter) switchNode(n *node, switches []placedSwitch) {
	var operators []placedSwitch
	for _, each := range switches {
		if each.Left != "" {
			operators = append(operators, each)
		} else {
			// As never, the other value leaves inferred types alone.
			w.wrap(n.Span, "("+each.isOn+"?"+each.With+w.typed(" as never")+":(", "))")
			w.watchCondition(n, each)
		}
	}
	switch {
	case len(operators) == 0:
	case isLogical(n):
		w.switchLogic(n, operators[0].isOn)
	case n.Is("augmented_assignment_expression"):
		// a -= b is a += -b, for the numbers that this is offered on.
		w.wrap(n.Get("right").Span, fmt.Sprintf("(function(b){return %s?-b:b})((", operators[0].isOn), "))")
	default:
		w.switchOperator(n, operators)
	}
}

func (w *rewriter) watchCondition(n *node, s placedSwitch) {
	if s.infected == "" {
		return
	}
	signature := "(v)"
	if isTypeScript(w.path) {
		signature = "<T,>(v:T):T"
	}
	w.wrap(n.Span, fmt.Sprintf("(function%s{if(!v===%s)%s;return v})((", signature, s.With, s.infected), "))")
}

// switchLogic keeps the right operand lazy: the function boxes the left one when that is the result.
func (w *rewriter) switchLogic(n *node, isOn string) {
	stops, signature := "!a", "(a)"
	if operator(n) == "||" {
		stops = "!!a"
	}
	if isTypeScript(w.path) {
		signature = "<T,>(a:T):false|{v:NonNullable<T>}"
		if operator(n) == "&&" {
			signature = "(a:any):false|{v:never}"
		}
	}
	w.wrap(n.Span, fmt.Sprintf("(function%s{return %s!==!!%s&&{v:a}}((", signature, stops, isOn), ")}).v")
	w.edits.Replace(n.Get("operator").Span, "))||{v:(")
}

func (w *rewriter) switchOperator(n *node, switches []placedSwitch) {
	var watch, choices strings.Builder
	for _, each := range switches {
		if each.infected != "" { // comparing objects once more would run their code
			fmt.Fprintf(&watch, `if(typeof a=="object"||typeof b=="object"||a<=b&&a>=b)%s;`, each.infected)
		}
		fmt.Fprintf(&choices, "%s?a%sb:", each.isOn, each.With)
	}
	signature := "(a,b)"
	if operator(n) == "+" && isTypeScript(w.path) {
		signature = "<T,>(a:T,b:any):T"
	}
	w.wrap(n.Span, fmt.Sprintf("(function%s{%sreturn %sa%sb})((", signature, watch.String(), choices.String(), operator(n)), "))")
	w.edits.Replace(n.Get("operator").Span, "),(")
}
