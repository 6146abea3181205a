// Package vary makes inputs from those that tests passed, guided by what the source says, and makes them shorter.
// It stays within the types that were seen or declared, so that a difference is one that a caller could meet.
package vary

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/difference/value"
)

// Source is the text that clues come from.
type Source struct {
	Language string
	// Changed is the lines in which the versions differ, and Function both versions, with the helpers in question.
	Changed, Function string
	// File is the function's file, and Constants the part of it, in both versions, that is outside any function.
	File, Constants string
	// Types holds the files that it loads, and Tests those that run it.
	Types, Tests string
}

// Clues is what the source suggests. Each list has the most promising first.
type Clues struct {
	Source
	numbers []float64
	texts   []string
	// examples are the texts of the tests.
	examples []string
	patterns []string
	// unions are the sets of texts that a declared type allows.
	unions [][]string
	// rounds and notFinite are set if the function expects fractions, and numbers that are not finite.
	rounds, notFinite bool
	known             map[string]bool
}

const (
	longestLiteral = 60
	mostLiterals   = 60
	quoted         = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
	number         = `(?:0[xX][\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?)`
)

var (
	textToken   = regexp.MustCompile(`(?s:""".*?""")|(?s:/\*\*.*?\*/)|(?m:(?:^|\s)(?://|#) .*$)|\br?(?:` + quoted + `)|` + quoted + "|`[^`]*`")
	numberToken = regexp.MustCompile(`\b` + number + `(?: ?(?:\*\*|\*|<<) ?` + number + `)*`)
	slashed     = regexp.MustCompile(`(?m)(?:^|[=>(\[,:!&|?]|return)\s*/((?:[^/\\\n\[*]|\\.|\[(?:[^\]\\\n]|\\.)*\])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])*)/`)
	placeholder = regexp.MustCompile(`\$?\{[^}]*\}|%[-+\d.]*[a-z]`)
	word        = regexp.MustCompile(`[A-Za-z_$][\w$]*`)
	definition  = regexp.MustCompile(`(?m)^(?:(?:export )?(?:const|let|var) |\t)?([A-Za-z_$][\w$]*)(?:(?::| +)[\w\[\]<>., |]+)? *=[^=]\s*(?:.*[\[({]\n(?:[ \t].*\n){0,40})?.*`)
	// destructured matches a parameter that is taken apart, which the guards call "fields".
	destructured = regexp.MustCompile(`\A[^\n{]*\{([^{}]*)\} ?[:=,)]`)
	absenceCheck = regexp.MustCompile(`[=!]==? ?(?:null|undefined)\b|is (?:not )?None`)
	notFinite    = regexp.MustCompile(`(?i)\b(?:is)?(?:nan|inf|finite|infinity)\b`)
	rounds       = regexp.MustCompile(`\bMath\.(?:round|floor|ceil|trunc)\b|\.toFixed\(|isInteger\(`)
	union        = regexp.MustCompile(`(?:` + quoted + `)(?:\s*\|\s*(?:` + quoted + `))+|Literal\[[^\]]*\]`)
)

// Read gathers the clues.
func Read(source Source) *Clues {
	c := &Clues{Source: source, rounds: rounds.MatchString(source.Function), notFinite: notFinite.MatchString(source.Function)}
	for _, code := range []string{source.Changed, Definitions(source.Constants, source.Changed), source.Function, Definitions(source.Constants, source.Function)} {
		c.texts = append(c.texts, textsIn(code)...)
		c.numbers = append(c.numbers, numbersIn(textToken.ReplaceAllString(code, " "))...)
		for _, match := range slashed.FindAllStringSubmatch(code, -1) {
			if source.Language == "javascript" {
				c.patterns = append(c.patterns, match[1])
			}
		}
	}
	c.patterns = list.Distinct(append(c.patterns, list.Filter(c.texts, func(text string) bool { return len(text) > 2 && strings.ContainsAny(text, `[\^$+*`) })...))
	c.texts = first(list.Filter(c.texts, isShort), mostLiterals)
	c.numbers, c.examples = first(c.numbers, mostLiterals), list.Distinct(list.Filter(textsIn(source.Tests), isShort))
	for _, members := range union.FindAllString(source.File+source.Types, -1) {
		c.unions = append(c.unions, textsIn(members))
	}
	return c
}

func isShort(text string) bool { return text != "" && len(text) <= longestLiteral }

func first[T comparable](items []T, most int) []T {
	items = list.Distinct(items)
	return items[:min(len(items), most)]
}

// Definitions returns the file's definitions of the constants that some code names.
func Definitions(file, code string) string {
	names := slices.Compact(slices.Sorted(slices.Values(word.FindAllString(code, -1))))
	var found strings.Builder
	for _, match := range definition.FindAllStringSubmatch(file, -1) {
		if _, isNamed := slices.BinarySearch(names, match[1]); isNamed {
			found.WriteString(match[0] + "\n")
		}
	}
	return found.String()
}

func textsIn(code string) []string {
	var texts []string
	for _, literal := range textToken.FindAllString(code, -1) {
		switch {
		case strings.HasPrefix(literal, `"""`) || !strings.ContainsAny(literal[:1], "r\"'`"):
		case literal[0] == 'r':
			texts = append(texts, literal[2:len(literal)-1])
		default:
			text := literal[1 : len(literal)-1]
			if plain, err := strconv.Unquote(`"` + strings.NewReplacer(`\'`, `'`, `\"`, `\"`, `\\`, `\\`, `"`, `\"`).Replace(text) + `"`); err == nil {
				text = plain
			}
			texts = append(append(texts, text), placeholder.Split(text, -1)...)
		}
	}
	return list.Distinct(texts)
}

func numbersIn(code string) []float64 {
	var numbers []float64
	for _, product := range numberToken.FindAllString(code, -1) {
		base, exponent, isPower := strings.Cut(product, "**")
		n := evaluate(base)
		if isPower {
			n = math.Pow(n, evaluate(exponent))
		}
		if !math.IsNaN(n) && !math.IsInf(n, 0) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func evaluate(expression string) float64 {
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
	if err != nil || result.Value == nil {
		return math.NaN()
	}
	n, _ := constant.Float64Val(constant.ToFloat(result.Value))
	return n
}

// says reports whether a text matches a pattern in which NAME stands for a name.
func (c *Clues) says(text, pattern, name string) bool {
	return list.Remembered(&c.known, pattern+name, func() bool { return name != "" && find(text, pattern, name) != nil })
}

func find(text, pattern, name string) [][]string {
	if !strings.Contains(text, name) {
		return nil
	}
	return regexp.MustCompile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name))).FindAllStringSubmatch(text, -1)
}

// mayBeAbsent reports whether either version expects nothing in a parameter or field.
func (c *Clues) mayBeAbsent(name string) bool {
	return c.says(c.Function, `\bNAME['"\]]*\s*(?:[=!]==? ?(?:null|undefined|nil)\b|is (?:not )?None|\?[.?:]|: Optional|:[^,)=\n]*\| ?(?:None|null|undefined))|`+
		`\.get\(['"]NAME['"]|['"]NAME['"] (?:not )?in\b`, name) ||
		c.says(c.Changed, `(?:!|\bnot )[\w.]*\bNAME\b[^.(\[]|\bNAME (?:\|\||or) ['"\[{\d]`, name) && !c.says(c.Function, `\bNAME: \w`, name)
}

func (c *Clues) mentions(name string) bool { return c.says(c.Function, `\bNAME\b`, name) }

// testsSet reports whether tests give a private field its value themselves.
func (c *Clues) testsSet(name string) bool { return c.says(c.Tests, `[{,]\s*NAME:|\.NAME = `, name) }

func (c *Clues) takesFractions(name string) bool {
	return c.says(c.Function, `\bNAME: [^,)=\n]*float`, name) ||
		c.Language == "javascript" && c.rounds
}

// unread lists the fields that the function reads from a record, and that the record lacks.
func (c *Clues) unread(record *value.Value) []string {
	var names []string
	if record.Name == "" {
		return nil
	}
	pattern := `\bNAME(?:\??\.(\w+)\b(?:[^(\w]|$)|(?:\[|\.get\(|\.pop\()['"](\w+)['"])|\{([^{}]*)\} = NAME\b`
	matches := find(c.Function, pattern, record.Name)
	if taken := destructured.FindStringSubmatch(c.Function); taken != nil && record.Name == "fields" {
		matches = append(matches, []string{3: taken[1]})
	}
	for _, match := range matches {
		names = append(names, match[1], match[2])
		for field := range strings.SplitSeq(match[3], ",") {
			names = append(names, word.FindString(field))
		}
	}
	return list.Filter(list.Distinct(names), func(name string) bool { return name != "" && name != "length" && record.Part(name) == nil })
}

// guesses gives values for a parameter or field that no test filled, by its declared type or its use.
func (c *Clues) guesses(name string) []*value.Value {
	const beside = `\bNAME['"\]]*(?:\??: (?:Optional\[)?|(?:\)? ?(?:[=!<>]=*|\?\?|\|\||or)|['"],) )`
	code, text, one := c.File+c.Types, &value.Value{Kind: value.Text, Text: "a"}, &value.Value{Kind: value.Int, Text: "1"}
	switch {
	case c.says(code, beside+`(?:string|str)\b(?:[^\[(]|$)`, name), c.says(c.Function, beside+`['"]`, name):
		return append(list.Map(first(c.texts, 6), text.WithText), text, text.WithText(""))
	case c.says(code, beside+`(?:number|int|float)\b(?:[^\[(]|$)`, name), c.says(c.Function, beside+`-?\d`, name):
		return []*value.Value{one, one.WithText("0"), one.WithText("2"), one.WithText("-1")}
	case c.says(code, beside+`(?:boolean|bool|true|false|True|False)\b(?:[^\[(]|$)`, name),
		c.says(c.Function, `(?:if \(?|&& |\|\| |!)[\w.?]+\.NAME\b ?[)&|?]`, name):
		return []*value.Value{{Kind: value.Bool, Text: "true"}, {Kind: value.Bool, Text: "false"}}
	case c.Language == "javascript" && len(c.unread(&value.Value{Slot: value.Slot{Name: name}})) > 0:
		return []*value.Value{{Kind: value.Record, Built: value.Literal}}
	}
	return nil
}

// mentionsAbsence reports whether the change looks out for nothing, in whatever place.
func (c *Clues) mentionsAbsence() bool { return absenceCheck.MatchString(c.Changed) }
