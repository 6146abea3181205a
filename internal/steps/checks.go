package steps

import (
	"slices"
	"strings"
)

// comparison is an equality of two values that were computed in the same way.
type comparison struct {
	left, right *value
	repeats     []*stretch
}

// check reads an assertion. Its value is that of a result that was unwrapped by NoError.
func (r *reader) check(node *Node) *value {
	wasMuted, before := r.muted, len(r.sites)
	r.muted = wasMuted || node.Muted != Live
	operands := r.evalAll(node.Kids)
	muted := r.muted
	r.muted = wasMuted
	all := r.combine("", operands...)
	if !muted && !alwaysHolds(node.Assert, operands) {
		r.reached = append(r.reached, Reached{node, len(operands) > 0 && all.constant, r.gates})
	}
	// A constant assertion in a branch or callback is a way to say "this must not happen".
	if muted || alwaysHolds(node.Assert, operands) || (len(operands) > 0 && all.constant && len(r.repeats) == 0 && node.Assert != Fail) {
		return r.unknown()
	}
	r.asserts = true
	switch {
	case node.Assert == Truthy && len(operands) == 1 && noteNotNull(node, operands[0]):
	case node.Assert == Truthy && len(operands) == 1:
		r.holds(operands[0], true)
	case node.Assert == Equal && len(operands) == 2:
		r.equal(operands[0], operands[1])
	case node.Assert == NoError && len(operands) == 1:
		all.mark(ErrorGuarded)
		return r.part(operands[0], "#unwrapped")
	default:
		way := Checked
		if node.Assert == Throws {
			way = ErrorWanted
		}
		all.mark(way)
		for _, made := range r.sites[before:] {
			made.Ways |= way
		}
	}
	r.noteEffectCheck(all)
	return r.unknown()
}

// testsType reports whether a condition is a test of a built-in type, or a choice of such tests.
func testsType(condition *value) bool {
	if condition.kind != Operator || len(condition.operands) != 2 {
		return condition.kind == TypeTest
	}
	left, right := condition.operands[0], condition.operands[1]
	return condition.operator == "||" && testsType(left) && testsType(right) || condition.operator == "==" && left.kind == TypeOf && right.kind == Const
}

// noteEffectCheck tells the earlier calls of an assertion that does not use their results, and may yet be about them.
func (r *reader) noteEffectCheck(checked *value) {
	var about []string
	canFail := len(checked.sources) == 0
	for _, source := range checked.sources {
		about, canFail = append(about, source.name), canFail || source.Ways&(Checked|TruthTested|ErrorWanted|FieldTested) != 0
	}
	for _, earlier := range r.sites {
		if !canFail || slices.Contains(checked.sources, earlier) {
			continue
		}
		earlier.LaterChecks = append(earlier.LaterChecks, about)
		if slices.ContainsFunc(earlier.inputs, func(input *variable) bool { return slices.Contains(checked.variables, input) }) {
			earlier.Ways |= InputChecked
		}
	}
}

// holds marks what it takes for a condition to be true, or to be false.
func (r *reader) holds(condition *value, truth bool) {
	operator, operands := condition.operator, condition.operands
	if condition.kind != Operator {
		operator = ""
	}
	switch {
	case operator == "!" && len(operands) == 1:
		r.holds(operands[0], !truth)
	case operator == "&&" && truth, operator == "||" && (!truth || testsType(condition)):
		for _, operand := range operands {
			r.holds(operand, truth)
		}
	case (operator == "==" || operator == "!=") && len(operands) == 2:
		if (operator == "==") == truth {
			r.equal(operands[0], operands[1])
		} else {
			differ(operands[0], operands[1])
		}
	case isTolerance(operator, truth, operands):
		r.equal(distance(operands[0])[0], distance(operands[0])[1])
	case !truth:
		condition.mark(Checked)
	case condition.kind == Each:
		r.holdsForEach(condition)
	case condition.kind == TypeTest:
		markType(condition, condition.operator)
	default:
		markWhole(condition, TruthTested)
	}
}

// isTolerance recognises "abs(a - b) < limit", which says that a equals b.
func isTolerance(operator string, truth bool, operands []*value) bool {
	isBelow := truth && (operator == "<" || operator == "<=") || !truth && (operator == ">" || operator == ">=")
	return isBelow && len(operands) == 2 && len(operands[1].sources) == 0 && distance(operands[0]) != nil
}

// distance returns the a and b of abs(a - b), or nil.
func distance(v *value) []*value {
	if name := strings.ToLower(v.operator); (name != "call abs" && name != "call math.abs") || len(v.operands) == 0 {
		return nil
	}
	if difference := v.operands[len(v.operands)-1]; difference.kind == Operator && difference.operator == "-" && len(difference.operands) == 2 {
		return difference.operands
	}
	return nil
}

func (r *reader) holdsForEach(each *value) {
	holds, element := each.operands[0], each.operands[1]
	r.holds(holds, true)
	for _, source := range element.sources {
		if !slices.Contains(holds.sources, source) {
			source.Ways |= Checked
		}
	}
}

func (r *reader) equal(left, right *value) {
	if left.constant {
		left, right = right, left
	}
	isCondition := left.kind == Operator || left.kind == TypeTest || left.kind == Each
	literal := strings.ToLower(right.operator)
	switch {
	case left.isError && right.kind == Null:
		left.mark(ErrorGuarded)
	case left.kind == TypeOf && right.kind == Const:
		markType(left, literal)
	case isCondition && right.kind == Const && (literal == "true" || literal == "false"):
		r.holds(left, literal == "true")
	case left.text == right.text:
		r.comparisons = append(r.comparisons, comparison{left, right, slices.Clone(r.repeats)})
	case r.noteRespelt(left, right), r.noteRespelt(right, left):
	default:
		left.mark(Checked)
		right.mark(Checked)
	}
}

func differ(left, right *value) {
	if left.constant {
		left, right = right, left
	}
	switch {
	case left.isError && right.kind == Null:
		left.mark(ErrorWanted)
	case right.kind == Null:
		markWhole(left, NullTested)
	case left.kind == TypeOf && len(left.operands) == 1 && strings.Contains(right.operator, "undefined"):
		markWhole(left.operands[0], NullTested)
	default:
		left.mark(Checked)
		right.mark(Checked)
	}
}

// markType marks a test of a built-in type. Asking that a property be a function, or be undefined, checks a shape.
func markType(tested *value, name string) {
	name = strings.ToLower(name)
	isProperty := len(tested.operands) == 1 && tested.operands[0].whole != nil && !tested.operands[0].whole.Called
	if strings.Contains(name, "undefined") || (isProperty && strings.Contains(name, "function")) {
		tested.mark(Checked)
		return
	}
	tested.mark(TypeTested)
}

// markWhole marks a test of existence. For the results that the value is only a part of, it is a check of keys.
func markWhole(tested *value, way Way) {
	for _, source := range tested.sources {
		if source == tested.whole {
			source.Ways |= way
		} else {
			source.Ways |= Checked
		}
	}
}

// settleComparisons runs last, since a step later in a loop comes between the calls of the next round.
func (r *reader) settleComparisons() {
	for _, c := range r.comparisons {
		both := union(c.left.sources, c.right.sources)
		repeatedCalls := slices.DeleteFunc(slices.Clone(both), func(s *site) bool {
			return slices.Contains(c.left.sources, s) == slices.Contains(c.right.sources, s)
		})
		isRepeatedCall := func(s *site) bool { return s.Called && slices.Contains(repeatedCalls, s) }
		anyCall := slices.ContainsFunc(both, isRepeatedCall)
		undisturbed := r.undisturbed(c, both, repeatedCalls)
		for _, source := range both {
			// Of a repeated chain only the first link is the same call on the same input.
			first := slices.Contains(repeatedCalls, source) && !slices.ContainsFunc(source.receivers, isRepeatedCall) &&
				!slices.ContainsFunc(repeatedCalls, source.isGivenOtherObjectsThan)
			if undisturbed && (first || !anyCall) {
				source.Ways |= SelfCompared
			} else {
				source.Ways |= Checked
			}
		}
	}
}

// isGivenOtherObjectsThan tells apart two calls on objects that were built alike, which a test may well relate.
func (s *site) isGivenOtherObjectsThan(twin *site) bool {
	return s.name == twin.name && !slices.Equal(s.arguments, twin.arguments)
}

// undisturbed reports whether nothing else happens from the first of the compared calls to the last.
func (r *reader) undisturbed(c comparison, both, repeatedCalls []*site) bool {
	from, to := min(c.left.at, c.right.at), max(c.left.at, c.right.at)
	for _, source := range repeatedCalls {
		from = min(from, source.at)
	}
	for _, repeat := range c.repeats {
		if repeat.start > from {
			to = max(to, repeat.end)
		}
	}
	between := func(at int) bool { return from < at && at < to }
	return !slices.ContainsFunc(r.effects, between) &&
		!slices.ContainsFunc(r.sites, func(s *site) bool { return s.Called && between(s.at) && !slices.Contains(both, s) })
}
