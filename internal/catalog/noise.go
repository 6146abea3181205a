package catalog

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

var (
	typeLimit = regexp.MustCompile(`\b(2147483647|4294967295|9223372036854775807|0x7[fF]{7,}|MAX_SAFE_INTEGER|MAX_VALUE|MaxU?[Ii]nt\d*|maxsize|[iu](32|64|size)::MAX)\b`)
	// passesErrorOn is the rest of an "if err != nil" that only returns that error.
	passesErrorOn = regexp.MustCompile(`^\{return([^{}]*,)?err\}`)
)

// withoutNoise drops, in any language, the mutants that no reasonable test can kill.
func withoutNoise(mutants []Mutant) []Mutant {
	var overflowGuards []source.Span
	for _, m := range mutants {
		if m.Kind == source.ComparisonNegated && typeLimit.MatchString(m.Original) {
			overflowGuards = append(overflowGuards, m.Span)
		}
	}
	return slices.DeleteFunc(mutants, func(m Mutant) bool {
		inOverflowGuard := slices.ContainsFunc(overflowGuards, func(guard source.Span) bool { return guard.Start <= m.Span.Start && m.Span.End <= guard.End })
		before, after := m.surroundings()
		switch m.Kind {
		case source.ArithmeticSwapped:
			return inOverflowGuard
		case source.ComparisonMoved:
			return inOverflowGuard || m.equalityIsSettled(before) || m.onlyNegates(after)
		case source.ConditionFalse:
			return unspaced(m.Original) == "err!=nil" && passesErrorOn.MatchString(after)
		}
		return false
	})
}

// surroundings returns the text of the mutant's function on each side of it, without spaces.
func (m Mutant) surroundings() (before, after string) {
	content, function := m.In.Document.Content, m.In.Function.Span
	return unspaced(string(content[function.Start:m.Span.Start])), unspaced(string(content[m.Span.End:function.End]))
}

// equalityIsSettled reports whether equal operands were dealt with earlier: by a return or a throw, or by "a != b &&".
func (m Mutant) equalityIsSettled(before string) bool {
	left, right := regexp.QuoteMeta(unspaced(m.Left)), regexp.QuoteMeta(unspaced(m.Right))
	pair := func(operator string) string {
		return "(" + left + operator + right + "|" + right + operator + left + ")"
	}
	settled := `(if\(?|\|\||or)` + pair("===?") + `\)?[:{]?(return|raise|throw|continue|panic)|` + pair("!==?") + `(&&|and)[^;:{}]*$`
	found, _ := regexp.MatchString(settled, before)
	return found && m.Left != ""
}

// onlyNegates reports whether "x < 0" leads to the negation of x and nothing else, which leaves zero as it is.
func (m Mutant) onlyNegates(after string) bool {
	x := regexp.QuoteMeta(unspaced(m.Left))
	found, _ := regexp.MatchString(`^(\)?[:{]?`+x+`=0?-`+x+`;?(\}|$)|\?-`+x+`:`+x+`\b)`, after)
	return found && strings.TrimSpace(m.Right) == "0"
}
