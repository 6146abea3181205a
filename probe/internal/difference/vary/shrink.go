package vary

import (
	"math"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/difference/value"
)

// Shorter lists inputs that are one step simpler, the shortest first.
func (v *Varier) Shorter(input *value.Value) []*value.Value {
	var found []*value.Value
	for _, p := range v.places(input) {
		if p.Default == nil && input.At(p.path[:len(p.path)-1]).Is(value.Made) {
			continue // the year 1 is no simpler to read
		}
		for _, simpler := range v.simpler(p) {
			if simpler != nil {
				found = append(found, input.With(p.path, simpler))
			}
		}
	}
	size := input.Size()
	found = list.Filter(found, func(other *value.Value) bool { return other.Size() < size })
	slices.SortStableFunc(found, func(a, b *value.Value) int { return a.Size() - b.Size() })
	return found
}

func (v *Varier) simpler(p place) []*value.Value {
	found := append(first(v.seen[p.name], 2), p.Default)
	switch p.Kind {
	case value.Int, value.Float:
		n := numberOf(p.Value)
		for _, simple := range []float64{1, 0, math.Abs(n), math.Trunc(n), math.Trunc(n / 10), math.Trunc(n / 1e4), math.Round(n*10) / 10, math.Round(n*1000) / 1000} {
			found = append(found, v.withNumber(p.Value, simple))
		}
	case value.Text, value.Bytes:
		if v.members(p.Text) == nil {
			found = append(found, list.Map(cuts([]rune(p.Text)), func(left []rune) *value.Value { return p.WithText(string(left)) })...)
		}
	case value.List, value.Set, value.Map:
		found = append(found, list.Map(cuts(p.Parts), func(left []*value.Value) *value.Value { return p.WithParts(left...) })...)
	case value.Record:
		found = append(found, v.records(p)...)
	default:
	}
	return found
}

// cuts lists what is left when a half, a quarter and so on is taken out. Something is always left: an empty input is
// a case of its own, and says less.
func cuts[T any](items []T) (left [][]T) {
	const most = 40
	for length := len(items) / 2; length > 0 && len(left) < most; length /= 2 {
		for end := len(items); end > 0; end -= length {
			left = append(left, slices.Delete(slices.Clone(items), max(0, end-length), end))
		}
	}
	return left
}
