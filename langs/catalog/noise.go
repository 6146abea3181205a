package catalog

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// noiseRules recognize, by kind, the mutants that no reasonable test can kill.
var noiseRules = map[source.MutationKind][]func(site) bool{
	source.ComparisonMoved:   {site.comparesSearches, site.widensIndexLoop, site.meetsInexactNumber},
	source.ArithmeticSwapped: {site.reversesCounter, site.takesZeroRemainder},
	source.ConditionTrue:     {site.repeatsHandler, site.repeatsCallee, site.seedsEmptyMap, site.leadsToSlowPath},
	source.ClauseTrue:        {site.repeatsCallee},
	source.CallRemoved:       {site.seeksWhereItIs},
	source.ReturnReplaced:    {site.respellsNil},
	source.ConditionFalse:    {site.passesErrorOn, site.avoidsMissingIndex},
}

// WithoutNoise returns, in any language, those of one document's mutants that a reasonable test can kill.
// With each mutant, pass those of the expressions around it.
func (c *Catalog) WithoutNoise(mutants []Mutant) []Mutant {
	kept := withoutEquivalent(mutants)
	drop := func(fits func(Mutant) bool) { kept = slices.DeleteFunc(kept, fits) }
	for _, whole := range mutants {
		if noiseRules[whole.Kind] == nil && whole.Kind != source.ComparisonNegated {
			continue
		}
		s := siteOf(whole)
		if slices.ContainsFunc(noiseRules[s.Kind], func(rule func(site) bool) bool { return rule(s) }) {
			drop(func(m Mutant) bool { return m.ID == s.ID })
		}
		switch {
		case s.Kind == source.ComparisonNegated && s.guardsOverflow():
			drop(func(m Mutant) bool {
				return holds(s.Span, m.Span) && (m.Kind == source.ArithmeticSwapped || m.Kind == source.ComparisonMoved)
			})
		case s.Kind == source.ComparisonNegated && s.guardsCharCode():
			drop(func(m Mutant) bool { return holds(s.Span, m.Span) && m.ID != s.ID })
		case (s.Kind == source.ConditionTrue || s.Kind == source.ClauseTrue) && c.calleeIgnoresAbsence(s):
			drop(func(m Mutant) bool { return m.ID == s.ID })
		case s.Kind == source.ConditionFalse && c.isTuned(s):
			drop(func(m Mutant) bool { return holds(s.Span, m.Span) })
		case s.Kind == source.ConditionFalse && s.preventsHang():
			drop(func(m Mutant) bool {
				return holds(s.Span, m.Span) && (m.narrows(s) || m.Kind == source.ComparisonMoved)
			})
		case s.Kind == source.ConditionFalse && s.isShortcut():
			drop(func(m Mutant) bool { return m.narrows(s) })
		}
	}
	return kept
}

func withoutEquivalent(mutants []Mutant) []Mutant {
	if len(mutants) == 0 {
		return nil
	}
	document, mutations := mutants[0].In.Document, make([]source.Mutation, len(mutants))
	for i, mutant := range mutants {
		mutations[i] = mutant.Mutation
	}
	equivalent := document.Language.(source.Mutator).Equivalent(document.Path, document.Content, mutations)
	return slices.DeleteFunc(slices.Clone(mutants), func(m Mutant) bool { return slices.Contains(equivalent, m.Mutation) })
}

var typeLimit = regexp.MustCompile(`\b(2147483647|4294967295|9223372036854775807|0x7[fF]{7,}|MAX_SAFE_INTEGER|MAX_VALUE|MaxU?[Ii]nt\d*|maxsize|[iu](32|64|size)::MAX)\b`)

// guardsOverflow recognizes a comparison that computes with a type's limit. A plain "n > MAX_VALUE" is easy to test.
func (s site) guardsOverflow() bool {
	return typeLimit.MatchString(s.Original) && s.matches(s.original, `[\w)][-+*/]`)
}

// guardsCharCode recognizes a check of the length before charCodeAt, which gives NaN past the end anyway.
func (s site) guardsCharCode() bool {
	text, isLength := strings.CutSuffix(s.right, ".length")
	return isLength && s.matches(s.original, `^$L<$R$`) && s.matches(s.after, `^&&`+regexp.QuoteMeta(text)+`\.charCodeAt\($L\)[<>=]`)
}

// comparesSearches reports whether both operands are where different characters were found, which cannot be one place.
func (s site) comparesSearches() bool {
	sought := func(name string) string {
		search := regexp.MustCompile(regexp.QuoteMeta(name) + `:?=[\w.]+\.(?:indexOf|lastIndexOf|r?find|Index(?:Byte|Rune)?)\((?:\w+,)?['"]([^'"\\])['"]`)
		if match := search.FindStringSubmatch(s.before); match != nil && name != "" {
			return match[1]
		}
		return ""
	}
	first, second := sought(s.left), sought(s.right)
	return first != "" && second != "" && first != second
}

// widensIndexLoop recognizes a loop that would read one past the end: a crash, or in JavaScript a harmless undefined.
func (s site) widensIndexLoop() bool {
	return s.matches(s.original, `^$L<(len\([\w.]+\)|[\w.]+\.(length|length\(\)|size\(\)))$`) &&
		strings.HasSuffix(s.before, ";") && s.matches(s.after, `^;($L\+\+|\+\+$L|$L\+=1\b)`)
}

// reversesCounter recognizes a step of the variable that a loop around it compares. Stepping back only hangs.
func (s site) reversesCounter() bool {
	return s.matches(s.original, `^$L[-+]=`) && slices.ContainsFunc(s.headers(), func(line string) bool {
		return s.matches(line, `\b(while|for)\b.*[ (;]$L *[<>]`)
	})
}

// meetsInexactNumber recognizes a computed value beside a fraction that floating point cannot hold, such as 0.7.
func (s site) meetsInexactNumber() bool {
	fraction, isNumber := new(big.Rat).SetString(s.right)
	if !isNumber || fraction.IsInt() {
		return false
	}
	_, isExact := fraction.Float64()
	return !isExact && s.matches(s.before, `$L:?=[\w.]+[(/*]`)
}

// passesErrorOn recognizes an "if err != nil" that only returns that error.
func (s site) passesErrorOn() bool {
	return s.original == "err!=nil" && s.matches(s.after, `^\{return([^{}]*,)?err\}`)
}

// respellsNil recognizes nil in place of a nil slice or map that names its type.
func (s site) respellsNil() bool {
	return s.Replacement == "nil" && s.matches(s.original, `^(\[\]|map\[)[^(){}]+\(nil\)$`)
}
