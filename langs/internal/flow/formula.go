package flow

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// formula is a condition over unknowns: an operator (&&, || or !) on parts, or else a test of one unknown.
type formula struct {
	operator string
	parts    []*formula

	unknown *unknown
	test    func(value float64) bool
	// settled gives the test's result where the numbers in it are known.
	settled func() (result, ok bool)
}

// unknown has a value for each case that the tests of it tell apart.
type unknown struct{ values []float64 }

var relations = map[string]func(a, b float64) bool{
	"<": func(a, b float64) bool { return a < b }, "<=": func(a, b float64) bool { return a <= b },
	">": func(a, b float64) bool { return a > b }, ">=": func(a, b float64) bool { return a >= b },
	"==": func(a, b float64) bool { return a == b }, "!=": func(a, b float64) bool { return a != b },
	"===": func(a, b float64) bool { return a == b }, "!==": func(a, b float64) bool { return a != b },
}

func isNonZero(value float64) bool { return value != 0 }

func (k *knowledge) truthIs(condition *node, value bool) *formula {
	if value {
		return k.truthOf(condition)
	}
	return &formula{operator: "!", parts: []*formula{k.truthOf(condition)}}
}

// truthOf reads a condition in the order of its evaluation, and moves on to after it.
func (k *knowledge) truthOf(n *node) *formula {
	switch {
	case n.isLogic():
		logic := &formula{operator: n.operator}
		for _, kid := range n.kids {
			logic.parts = append(logic.parts, k.truthOf(kid))
		}
		return logic
	case !n.isPure():
		k.forget(n)
		return &formula{unknown: &unknown{[]float64{0, 1}}, test: isNonZero}
	case n.compares():
		return k.comparison(n.kids[0], n.operator, n.kids[1])
	}
	number := k.numberOf(n)
	return &formula{unknown: k.unknown("truth "+k.keyInState(k.key(n), 0), 0, 1), test: isNonZero, settled: func() (bool, bool) {
		value, ok := number()
		return isNonZero(value), ok
	}}
}

// comparison tests the value of a term that stands beside a number, and otherwise the order of the two terms.
func (k *knowledge) comparison(left *node, operator string, right *node) *formula {
	holds, leftNumber, rightNumber := relations[operator], k.numberOf(left), k.numberOf(right)
	f := &formula{settled: func() (bool, bool) {
		a, hasA := leftNumber()
		b, hasB := rightNumber()
		return relations[operator](a, b), hasA && hasB
	}}
	term, limit := k.key(left), k.key(right)
	number, isNumber := constant(right)
	if mirrored, ok := constant(left); ok || !isNumber && term > limit {
		term, limit, number, isNumber = limit, term, mirrored, ok
		holds = func(a, b float64) bool { return relations[operator](b, a) }
	}
	switch pair := fmt.Sprint(term, " to ", limit); {
	case len(operator) == len("==="):
		f.unknown, f.settled, number = k.unknown("identity of "+pair, 0, 1), nil, 0
	case isNumber:
		f.unknown = k.unknown(term, math.Nextafter(number, math.Inf(-1)), number, math.Nextafter(number, math.Inf(1)))
	case left.kind == literal || right.kind == literal:
		f.unknown = k.unknown(pair, -1, 0, 1, math.NaN())
	default:
		f.unknown = k.unknown(k.keyInState(pair, 0), -1, 0, 1, math.NaN())
	}
	f.test = func(value float64) bool { return holds(value, number) }
	return f
}

func (k *knowledge) unknown(key string, values ...float64) *unknown {
	found := cmp.Or(k.unknowns[key], &unknown{})
	found.values = append(found.values, values...)
	slices.Sort(found.values)
	found.values = slices.CompactFunc(found.values, func(a, b float64) bool { return cmp.Compare(a, b) == 0 })
	k.unknowns[key] = found
	return found
}

// Above this, languages disagree on what arithmetic gives.
const largestNumber = math.MaxInt32

// constant gives the value of a number as written.
func constant(n *node) (float64, bool) {
	if n.operator == "-" && len(n.kids) == 1 {
		value, ok := constant(n.kids[0])
		return -value, ok
	}
	value, err := strconv.ParseFloat(n.text, 64)
	if whole, notWhole := strconv.ParseInt(n.text, 0, 64); notWhole == nil {
		value, err = float64(whole), nil
	}
	return value, n.kind == literal && err == nil && value <= largestNumber
}

// numberOf gives a way to compute an expression as it stands now, from the numbers that are known by then.
func (k *knowledge) numberOf(n *node) func() (float64, bool) {
	if value, ok := constant(n); ok {
		return func() (float64, bool) { return value, true }
	}
	key, numbers := k.key(n), k.numbers
	var operands []func() (float64, bool)
	if n.kind == operation {
		operands = []func() (float64, bool){func() (float64, bool) { return 0, true }, k.numberOf(n.kids[len(n.kids)-1])}
		if len(n.kids) == 2 {
			operands[0] = k.numberOf(n.kids[0])
		}
	}
	return func() (float64, bool) {
		if value, ok := numbers[key]; ok || operands == nil {
			return value, ok
		}
		a, hasA := operands[0]()
		b, hasB := operands[1]()
		value, ok := arithmetic(a, n.operator, b)
		return value, ok && hasA && hasB
	}
}

// arithmetic computes with natural numbers only, on which signed, unsigned and floating types agree.
func arithmetic(a float64, operator string, b float64) (float64, bool) {
	x, y := int64(a), int64(b)
	result, ok := map[string]int64{"+": x + y, "-": x - y, "*": x * y, "&": x & y, "|": x | y, "&^": x &^ y}[operator]
	return float64(result), ok && float64(x) == a && float64(y) == b && min(x, y, result) >= 0 && result <= largestNumber
}
