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
	source.ArithmeticSwapped: {site.reversesCounter},
	source.ConditionTrue:     {site.repeatsHandler, site.repeatsCallee},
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
		case s.Kind == source.ComparisonNegated && s.guardsLimit():
			drop(func(m Mutant) bool {
				return holds(s.Span, m.Span) && (m.Kind == source.ArithmeticSwapped || m.Kind == source.ComparisonMoved)
			})
		case s.Kind == source.ConditionFalse && c.isTuned(s):
			drop(func(m Mutant) bool { return holds(s.Span, m.Span) })
		case s.Kind == source.ConditionFalse && s.preventsHang():
			drop(func(m Mutant) bool {
				return holds(s.Span, m.Span) && (m.Span == s.Span && m.narrows() || m.Kind == source.ComparisonMoved)
			})
		case s.Kind == source.ConditionFalse && s.isShortcut():
			drop(func(m Mutant) bool { return m.Span == s.Span && m.narrows() })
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

// guardsLimit recognizes a check for overflow, and one before charCodeAt, which gives NaN past the end anyway.
func (s site) guardsLimit() bool {
	text, isLength := strings.CutSuffix(s.right, ".length")
	return typeLimit.MatchString(s.Original) ||
		isLength && s.matches(s.original, `^$L<$R$`) && s.matches(s.after, `^&&`+regexp.QuoteMeta(text)+`\.charCodeAt\($L\)[<>=]`)
}

var continuesIf = regexp.MustCompile(`^\}?(else|elif)`)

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

// repeatsCallee recognizes a check around one call of a function that starts with the same check.
func (s site) repeatsCallee() bool {
	body, next := s.branch()
	call := loneCall.FindStringSubmatch(body)
	return call != nil && !continuesIf.MatchString(next) && s.matches(s.original, `^(this|self)\.\w+$`) &&
		slices.ContainsFunc(s.In.Document.Functions, func(f source.Function) bool {
			return f.Name == call[1] && s.matches(bareCode(s.In.Document.Content[f.Span.Start:f.Span.End]), `^[^{;]*?[{:]if\(?$M(\)|:|&&|and)[^;]*;?\}*$`)
		})
}

var loneCall = regexp.MustCompile(`^\)?[:{]?(?:this|self)\.(\w+)\([^;]*\);?\}*$`)

// repeatsHandler recognizes a check for None before a try that catches the TypeError which None would cause.
func (s site) repeatsHandler() bool {
	name, isNoneCheck := strings.CutSuffix(s.original, "isnotNone")
	body, next := s.branch()
	return isNoneCheck && !continuesIf.MatchString(next) &&
		s.matches(body, `^:try:[^:]*\(`+regexp.QuoteMeta(name)+`\)[^:]*except[^:]*TypeError[^:]*:pass(else:|$)`)
}

// passesErrorOn recognizes an "if err != nil" that only returns that error.
func (s site) passesErrorOn() bool {
	return s.original == "err!=nil" && s.matches(s.after, `^\{return([^{}]*,)?err\}`)
}

// avoidsMissingIndex recognizes "i === -1 ? undefined : list[i]", where list[-1] is undefined too.
func (s site) avoidsMissingIndex() bool {
	index, isCheck := strings.CutSuffix(s.original, "===-1")
	return isCheck && s.matches(s.after, `^\?undefined:[\w.]+\[`+regexp.QuoteMeta(index)+`\]`)
}
