package steps

import "slices"

const (
	maxInlining = 6
	maxSteps    = 200_000 // helpers that call helpers can multiply without end
)

// reader runs a test's body on symbolic values.
type reader struct {
	helpers map[string]*Node
	globals map[string]*variable
	scope   *scope
	sites   []*site
	// clock ticks with each step, and effects holds the ticks at which state may have changed.
	clock   int
	effects []int
	// repeats are the enclosing stretches that may run many times or never, outermost first.
	repeats     []*stretch
	comparisons []comparison
	gates       []Gate
	reached     []Reached
	returned    []*value
	depth       int
	tooDeep     bool
	muted       bool
	asserts     bool
}

type stretch struct{ start, end int }

type scope struct {
	parent     *scope
	variables  map[string]*variable
	isFunction bool
}

type variable struct {
	value   *value // nil until assigned
	repeats int    // how many stretches enclosed its assignment
}

func (r *reader) tick() int {
	r.clock++
	return r.clock
}

func (r *reader) exhausted() bool { return r.clock > maxSteps }

func (r *reader) statements(nodes []*Node) {
	for _, node := range nodes {
		r.statement(node)
	}
}

func (r *reader) statement(node *Node) {
	if node == nil || r.exhausted() {
		return
	}
	switch node.Kind {
	case Block:
		r.inScope(r.scope, false, func() { r.statements(node.Kids) })
	case Bind:
		r.bind(node)
	case If:
		r.branches(node)
	case Return:
		r.returned = append(r.returned, r.force(r.eval(kid(node, 0))))
	case Check:
		r.check(node)
	case Operator:
		r.eval(node)
		r.effects = append(r.effects, r.tick()) // as a statement, it can only be there for its effect
	default:
		r.force(r.eval(node))
	}
}

func (r *reader) inScope(parent *scope, isFunction bool, run func()) {
	outer := r.scope
	r.scope = &scope{parent: parent, variables: map[string]*variable{}, isFunction: isFunction}
	run()
	r.scope = outer
}

func (r *reader) repeated(run func()) {
	span := &stretch{start: r.tick()}
	r.repeats = append(r.repeats, span)
	run()
	r.repeats = r.repeats[:len(r.repeats)-1]
	span.end = r.tick()
}

func (r *reader) bind(node *Node) {
	var bound *value
	if len(node.Kids) > 0 {
		bound = r.eval(node.Kids[0])
	}
	for i, name := range node.Names {
		if bound != nil && (node.Parts || len(node.Names) > 1) {
			r.assign(name, node.Declares, r.part(bound, "#"+string(rune('0'+i))))
		} else {
			r.assign(name, node.Declares, bound)
		}
	}
	if node.ErrName != "" && bound != nil {
		if bound.whole != nil && len(node.Names) > 0 {
			bound.whole.KeepsValue = slices.ContainsFunc(node.Names, func(name string) bool { return name != "_" })
		}
		failure := r.part(bound, "#error")
		failure.isError = true
		r.assign(node.ErrName, node.Declares, failure)
	}
}

func (r *reader) assign(name string, declares bool, assigned *value) {
	existing := r.local(name)
	if declares || existing == nil {
		home := r.scope
		for !declares && !home.isFunction {
			home = home.parent
		}
		home.variables[name] = &variable{assigned, len(r.repeats)}
		return
	}
	if existing.value != nil && assigned != nil && (len(r.repeats) > 0 || existing.repeats > 0) {
		// Either value may be the one that a later step sees.
		assigned = r.combine("either", r.force(existing.value), r.force(assigned))
		assigned.text, assigned.constant = r.uniqueText(), false
	}
	existing.value, existing.repeats = assigned, len(r.repeats)
}

func (r *reader) local(name string) *variable {
	for s := r.scope; s != nil; s = s.parent {
		if found := s.variables[name]; found != nil {
			return found
		}
	}
	return nil
}

// invoke runs a closure or helper in place, and returns what it returns.
func (r *reader) invoke(function *closure, args []*value) *value {
	if r.depth >= maxInlining {
		r.asserts, r.tooDeep = true, true
		r.combine("", args...).mark(Checked)
		return r.unknown()
	}
	outer, gates := r.returned, r.gates
	r.returned = nil
	r.depth++
	r.inScope(function.scope, true, func() {
		for i, name := range function.node.Names {
			argument := r.unknown()
			if i < len(args) {
				argument = args[i]
			}
			r.assign(name, true, argument)
		}
		r.statements(function.node.Kids)
	})
	// Arguments with no parameter of their own went to a rest parameter, where they cannot be followed.
	if count := len(function.node.Names); len(args) > count && count > 0 {
		r.combine("", args[count-1:]...).mark(Checked)
	}
	r.depth--
	returned := r.returned
	r.returned, r.gates = outer, gates
	if len(returned) == 1 {
		return returned[0]
	}
	result := r.combine("either", returned...)
	result.text, result.constant = r.uniqueText(), false
	return result
}

func kid(node *Node, index int) *Node {
	if index < len(node.Kids) {
		return node.Kids[index]
	}
	return nil
}

func rest(node *Node) []*Node { return node.Kids[min(1, len(node.Kids)):] }
