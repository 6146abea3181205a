package steps

import (
	"regexp"
	"strings"
)

var asksForAKey = regexp.MustCompile(`(?i)defined|exist|anything`)

// noteNotNull records an assertion that one field of a result is not null. That it is defined is a check of keys.
func noteNotNull(check *Node, condition *value) bool {
	operator := condition.operator
	if operator == "!" && len(condition.operands) == 1 {
		condition = condition.operands[0]
		operator = negations[condition.operator]
	}
	if condition.kind != Operator || operator != "!=" || len(condition.operands) != 2 {
		return false
	}
	field, null := condition.operands[0], condition.operands[1]
	if null.kind != Null || asksForAKey.MatchString(check.Text+null.operator) || len(field.operands) == 0 || len(calls(field)) != 1 {
		return false
	}
	name, result := field.operator, field.operands[0].whole
	switch {
	case result == nil || !result.Called || field.isError:
		return false
	case field.kind == Part && len(field.operands) == 2 && field.operands[1].kind == Const:
		name = field.operands[1].operator
	case field.whole != nil && !field.whole.Called:
		field.whole.Ways |= NullTested
	case field.kind != Part || len(field.operands) != 1:
		return false
	}
	result.Ways |= FieldTested
	result.NotNull = union(result.NotNull, []string{strings.Trim(name, `."'`)})
	return true
}
