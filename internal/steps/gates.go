package steps

import (
	"slices"
	"strings"
)

// Reached is one way to an assertion that can fail.
type Reached struct {
	Check *Node
	// Constant is set when the assertion is on constants alone, and so only marks a place.
	Constant bool
	// Gates decide whether it runs, outermost first.
	Gates []Gate
}

// Gate is a branch, loop, handler or callback, or an early exit.
type Gate struct {
	Kind GateKind
	// On names the calls and properties that decide it.
	On []string
}

// GateKind is a way for code not to run.
type GateKind int

// The kinds of gate.
const (
	Branch GateKind = iota
	Loop
	Handler
	Callback // On has the call that is given it too
)

func siteNames(sites []*site) (names []string) {
	for _, s := range sites {
		names = union(names, []string{s.name})
	}
	return names
}

// behind runs code that a gate may keep from running.
func (r *reader) behind(gate Gate, run func()) {
	outer := r.gates
	r.gates = append(slices.Clip(outer), gate)
	run()
	r.gates = outer
}

func (r *reader) branches(node *Node) {
	condition := r.eval(kid(node, 0))
	condition.mark(Checked)
	gate := Gate{Branch, siteNames(condition.sources)}
	if isHandler(node) {
		gate = Gate{Handler, siteNames(r.sites)}
	}
	for _, read := range condition.variables {
		if read.value != nil && read.value.kind == Name {
			gate.On = append(gate.On, strings.TrimPrefix(read.value.text, "name "))
		}
	}
	r.behind(gate, func() { r.repeated(func() { r.statements(rest(node)) }) })
	if slices.ContainsFunc(rest(node), leaves) {
		r.gates = append(slices.Clip(r.gates), gate)
	}
}

func isHandler(node *Node) bool {
	caught := kid(node, 0)
	return node.Kind == If && caught != nil && caught.Kind == Operator && (caught.Text == "catch" || caught.Text == "except")
}

// leaves reports whether a branch ends in a jump past what follows it.
func leaves(branch *Node) bool {
	if branch == nil {
		return false
	}
	if branch.Kind == Block && len(branch.Kids) > 0 {
		return leaves(branch.Kids[len(branch.Kids)-1])
	}
	return branch.Kind == Return || isJump(branch)
}

func isJump(node *Node) bool {
	return node.Kind == Operator && (strings.HasPrefix(node.Text, "continue") || strings.HasPrefix(node.Text, "break"))
}
