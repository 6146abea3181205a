package steps

import (
	"slices"
	"strings"

	"gutcheck/internal/list"
)

// Two calls that are spelt differently may be one call, when a helper or a table stands between them. The source can
// only suggest that: the number of different calls that the run saw decides.

// constantsOf lists the plain constants that a call is given, whatever their order and keywords, or nil if it is given more.
func constantsOf(args []*value) (constants []string) {
	for _, argument := range args {
		if argument.kind == Literal && strings.HasSuffix(argument.operator, "=") && len(argument.operands) == 1 {
			argument = argument.operands[0]
		}
		if argument.kind != Const && argument.kind != Null {
			return nil
		}
		constants = append(constants, argument.text)
	}
	slices.Sort(constants)
	return constants
}

// noteRespelt records a comparison of a call with what a helper or a table got from the same constants.
func (r *reader) noteRespelt(actual, expected *value) bool {
	call, twins := actual.whole, calls(expected)
	if call == nil || !call.Called || len(twins) == 0 || slices.Contains(twins, call) ||
		!list.Every(twins, func(twin *site) bool { return twin.Callee == call.Callee && twin.constants != nil }) {
		return false
	}
	switch twin, table := expected.whole, expected.table; {
	case twin != nil && twin.depth != call.depth && slices.Equal(twin.constants, call.constants):
		call.DistinctCalls = 1
		r.comparisons = append(r.comparisons, comparison{actual, expected, slices.Clone(r.repeats)})
	case table != nil && call.table == table && list.Every(table.operands, worksOutItsOwnAnswer):
		call.DistinctCalls = len(list.Distinct(list.Map(twins, func(twin *site) string { return twin.text })))
		call.Ways |= SelfCompared
		expected.mark(SelfCompared)
	default:
		return false
	}
	return true
}

// worksOutItsOwnAnswer reports whether a row has one call, on constants that the row also holds.
func worksOutItsOwnAnswer(row *value) bool {
	made := calls(row)
	return len(made) == 1 && list.Every(made[0].constants, func(constant string) bool {
		return slices.ContainsFunc(row.operands, func(cell *value) bool { return cell.text == constant })
	})
}

// tableOf returns the one table whose row some values come from, or nil.
func tableOf(values []*value) *value {
	tables := list.Distinct(list.Map(values, func(v *value) *value { return v.table }))
	if len(tables) != 1 {
		return nil
	}
	return tables[0]
}

// isInputOfRow reports whether an argument comes from a table whose rows each hold a call of the same function.
func isInputOfRow(argument *value, callee string) bool {
	return argument.table != nil && len(calls(argument)) > 0 && list.Every(argument.table.operands, worksOutItsOwnAnswer) &&
		list.Every(calls(argument), func(s *site) bool { return s.name == callee })
}
