package steps

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// site is one call, or one read of a property, as the test runs it.
type site struct {
	Use
	name string
	at   int
	// receivers are the sites whose results it was called on, and inputs the variables that it was given.
	receivers []*site
	// arguments are the calls whose results it was given.
	arguments []*site
	inputs    []*variable
	// These tell a call that is spelt in two ways: its result's text, its plain constants, the table that gave its
	// arguments, and how deep in helpers it stands.
	text      string
	constants []string
	table     *value
	depth     int
}

// value stands for what an expression gives.
type value struct {
	// text is equal for two values that were computed in the same way.
	text string
	at   int
	// sources are the sites of which it is the result, a part, or a built-in transformation.
	sources []*site
	// whole is the site of which it is exactly the result.
	whole *site
	// variables are those whose content it looks into.
	variables []*variable

	// table is the literal of which it is a row, or a cell as it stands there.
	table *value

	kind     Kind
	operator string
	operands []*value
	closure  *closure
	constant bool
	mutable  bool // a literal, which stops being constant once a variable holds it
	isError  bool
}

type closure struct {
	node  *Node
	scope *scope
}

var changesState = []string{"=", "+=", "-=", "*=", "/=", "++", "--", "<-", "yield", "delete", "del"}

func (v *value) mark(way Way) {
	for _, source := range v.sources {
		source.Ways |= way
	}
}

func (v *value) isTrue() bool { return v.kind == Const && strings.EqualFold(v.operator, "true") }

func (r *reader) uniqueText() string { return fmt.Sprint("?", r.tick()) }

func (r *reader) unknown() *value { return &value{text: r.uniqueText(), at: r.clock} }

// combine makes a value that is computed from others.
func (r *reader) combine(operator string, operands ...*value) *value {
	result := &value{operator: operator, operands: operands, at: r.tick(), constant: true}
	texts := []string{operator}
	for _, operand := range operands {
		texts = append(texts, operand.text)
		result.sources = union(result.sources, operand.sources)
		result.variables = union(result.variables, operand.variables)
		result.constant = result.constant && operand.constant
	}
	result.text = fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(texts, "\x00"))))
	return result
}

func (r *reader) part(of *value, which string) *value {
	part := r.combine("part"+which, r.force(of))
	part.kind, part.at, part.table = Part, of.at, of.table
	return part
}

func (r *reader) eval(node *Node) *value {
	if node == nil || r.exhausted() {
		return r.unknown()
	}
	switch node.Kind {
	case Const, Null:
		return &value{text: "const " + node.Text, kind: node.Kind, operator: node.Text, constant: true}
	case Name:
		return r.lookUp(node.Text)
	case Func:
		return &value{text: r.uniqueText(), closure: &closure{node, r.scope}}
	case Member:
		return r.property(node)
	case Call:
		return r.call(node)
	case Each:
		return r.each(node)
	case Check:
		return r.check(node)
	case Block, Bind, If, Return:
		r.statement(node)
		return r.unknown()
	}
	result := r.combine(node.Text, r.evalAll(node.Kids)...)
	result.kind, result.mutable = node.Kind, node.Kind == Literal
	if node.Kind == Part && len(result.operands) > 0 {
		result.table = result.operands[0].table
	}
	if node.Kind == Operator && node.Text == ":=" && len(result.operands) == 2 {
		return result.operands[1]
	}
	if node.Kind == Operator && len(node.Kids) == 0 {
		result.constant = false
	}
	if node.Kind == Operator && slices.Contains(changesState, node.Text) {
		result.mark(Checked) // stored where it cannot be followed
		if target := kid(node, 0); target != nil && target.Kind == Name && r.local(target.Text) != nil {
			changed := r.combine("changed", result.operands...)
			changed.text, changed.constant = r.uniqueText(), false
			r.local(target.Text).value = changed
		}
		r.effects = append(r.effects, r.tick())
	}
	return result
}

func (r *reader) evalAll(nodes []*Node) []*value {
	values := make([]*value, len(nodes))
	for i, node := range nodes {
		values[i] = r.force(r.eval(node))
	}
	return values
}

// force runs a closure that is handed to other code, which may call it any number of times.
func (r *reader) force(v *value, args ...*value) *value {
	if v.closure == nil {
		return v
	}
	var returned *value
	r.repeated(func() { returned = r.invoke(v.closure, args) })
	result := r.combine("closure", returned)
	result.kind, result.constant = Func, false
	return result
}

func (r *reader) lookUp(name string) *value {
	holder := r.local(name)
	if helper := r.helpers[name]; holder == nil && helper != nil {
		return &value{text: name, closure: &closure{node: helper}}
	}
	if holder == nil {
		if r.globals[name] == nil {
			r.globals[name] = &variable{value: &value{text: "name " + name, kind: Name}}
		}
		holder = r.globals[name]
	}
	if holder.value == nil {
		return r.unknown()
	}
	held := *holder.value
	if held.constant = held.constant && !held.mutable; !held.constant {
		held.variables = union(held.variables, []*variable{holder})
	}
	return &held
}

func (r *reader) each(node *Node) *value {
	round := r.uniqueText()
	if body := kid(node, 1); body != nil && body.Kind != Block {
		round = fmt.Sprint("round", len(r.repeats)) // nothing leaves a comprehension, so two that read alike are alike
	}
	rows := r.eval(kid(node, 0))
	element := r.part(rows, round)
	if rows.kind == Literal {
		element.table = rows
	}
	element.constant = false
	holds := r.unknown()
	oneRound := func() {
		for _, name := range node.Names {
			r.assign(name, true, r.part(element, name))
		}
		for _, step := range rest(node) {
			holds = r.force(r.eval(step))
		}
	}
	r.behind(Gate{Loop, siteNames(element.sources)}, func() { r.repeated(func() { r.inScope(r.scope, false, oneRound) }) })
	result := r.combine("each", holds, element)
	result.kind = Each
	return result
}

func (r *reader) property(node *Node) *value {
	receiver := r.force(r.eval(kid(node, 0)))
	result := r.combine("."+node.Text, receiver)
	result.table = receiver.table
	if node.Volatile {
		result.text = r.uniqueText()
	}
	return r.record(result, node, receiver, false)
}

func (r *reader) call(node *Node) *value {
	callee := kid(node, 0)
	if callee == nil {
		return r.unknown()
	}
	if function := r.inlinable(callee); function != nil {
		args := make([]*value, 0, len(node.Kids))
		if names := function.node.Names; callee.Kind == Member && len(names) > 0 && isSelf(names[0]) {
			args = append(args, r.lookUp(names[0]))
		}
		for _, argument := range rest(node) {
			args = append(args, r.eval(argument))
		}
		return r.invoke(function, args)
	}
	receiver := &value{constant: true}
	if callee.Kind == Member {
		receiver = r.force(r.eval(kid(callee, 0)))
	} else if callee.Kind != Name || r.local(callee.Text) != nil {
		receiver = r.force(r.eval(callee)) // a result that is itself called
	}
	var args []*value
	for _, argument := range rest(node) {
		given, element := r.eval(argument), r.part(receiver, "element")
		element.constant = false
		r.behind(Gate{Callback, append(siteNames(receiver.sources), node.Callee())}, func() { args = append(args, r.force(given, element)) })
	}
	result := r.combine("call "+node.Callee(), append([]*value{receiver}, args...)...)
	if node.Volatile {
		result.text, result.constant = r.uniqueText(), false
	}
	if node.Builtin {
		result.mutable = true // set() and new Map() are as open to change as a literal
		return result
	}
	result.sources, result.variables = receiver.sources, receiver.variables
	r.record(result, callee, receiver, true)
	result.whole.text, result.whole.constants, result.whole.table, result.whole.depth = result.text, constantsOf(args), tableOf(args), r.depth
	for _, argument := range args {
		if isInputOfRow(argument, node.Callee()) {
			continue // a row's input is not the answer that stands beside it
		}
		result.whole.inputs = union(result.whole.inputs, argument.variables)
		for _, source := range argument.sources {
			if source.Called {
				result.whole.arguments = append(result.whole.arguments, source)
			}
			if !slices.Contains(receiver.sources, source) {
				source.PassedTo = union(source.PassedTo, []string{node.Callee()})
			}
		}
	}
	return result
}

func isSelf(name string) bool { return name == "self" || name == "this" || name == "cls" }

func (r *reader) inlinable(callee *Node) *closure {
	switch receiver := kid(callee, 0); {
	case callee.Kind == Name || callee.Kind == Func:
		return r.eval(callee).closure
	case callee.Kind == Member && receiver != nil && receiver.Kind == Name && isSelf(receiver.Text) && r.helpers[callee.Text] != nil:
		return &closure{node: r.helpers[callee.Text]}
	}
	return nil
}

// record makes result the whole result of a new site.
func (r *reader) record(result *value, callee *Node, receiver *value, called bool) *value {
	made := &site{Use: Use{Callee: written(callee), Called: called, KeepsValue: true}, at: r.tick(), receivers: receiver.sources}
	if callee.Kind == Name || callee.Kind == Member {
		made.name = callee.Text
	}
	for _, source := range receiver.sources {
		source.Through = union(source.Through, []string{made.name})
	}
	r.sites = append(r.sites, made)
	result.sources = union(result.sources, []*site{made})
	result.whole, result.kind, result.constant, result.at = made, Call, false, made.at
	return result
}

// written gives a callee back as source text, as far as it is a chain of names.
func written(node *Node) string {
	switch {
	case node != nil && node.Kind == Name:
		return node.Text
	case node != nil && node.Kind == Member:
		return written(kid(node, 0)) + "." + node.Text
	}
	return "…"
}
