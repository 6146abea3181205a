package steps

import "slices"

func alwaysHolds(kind Assertion, operands []*value) bool {
	return kind == Truthy && len(operands) == 1 && alwaysIs(operands[0], true) ||
		kind == Equal && len(operands) == 2 && operands[1].isTrue() && operands[0].kind == Operator && alwaysIs(operands[0], true)
}

// alwaysIs reports whether a condition has one truth whatever the code gives.
func alwaysIs(condition *value, truth bool) bool {
	operands := condition.operands
	is := func(truth bool) func(*value) bool { return func(v *value) bool { return alwaysIs(v, truth) } }
	if condition.kind != Operator {
		return condition.isTrue() && truth
	}
	switch operator := condition.operator; {
	case operator == "!" && len(operands) == 1:
		return alwaysIs(operands[0], !truth)
	case len(operands) != 2:
		return false
	case operator == "||" && truth, operator == "&&" && !truth:
		return slices.ContainsFunc(operands, is(truth)) || areOpposites(operands[0], operands[1]) || areOpposites(operands[1], operands[0])
	case operator == "||", operator == "&&":
		return is(truth)(operands[0]) && is(truth)(operands[1])
	case truth:
		return holdsForAnyLength(operator, operands[0], operands[1])
	default:
		return holdsForAnyLength(negations[operator], operands[0], operands[1])
	}
}

// areOpposites recognises x beside !x, and a == b beside a != b, on one and the same result.
func areOpposites(a, b *value) bool {
	same := func(x, y *value) bool { return x.text == y.text && slices.Equal(calls(x), calls(y)) }
	if b.kind != Operator {
		return false
	}
	if b.operator == "!" && len(b.operands) == 1 {
		return same(a, b.operands[0])
	}
	return a.kind == Operator && negations[a.operator] == b.operator && slices.EqualFunc(a.operands, b.operands, same)
}

func calls(v *value) []*site {
	return slices.DeleteFunc(slices.Clone(v.sources), func(s *site) bool { return !s.Called })
}

var mirrored = map[string]string{"<=": ">=", "<": ">"}

func holdsForAnyLength(operator string, left, right *value) bool {
	if left.kind == Const {
		operator, left, right = mirrored[operator], right, left
	}
	isLength := slices.Contains([]string{"call len", "call length", ".length"}, left.operator) || left.whole == nil && left.operator == "call size"
	return isLength && right.kind == Const && (operator == ">=" && right.operator == "0" || operator == ">" && right.operator == "-1")
}
