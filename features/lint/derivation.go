package lint

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

const numberPattern = `\d+(?:\.\d+)?`

var (
	number = regexp.MustCompile(numberPattern)
	// derivation is arithmetic on numbers alone, then its result and at most a unit, at the end of a comment.
	derivation  = regexp.MustCompile(`(?:^|[:;=]|\pL\s)\s*([-(\d][-+*/().\d\s]*?)\s*(?:={1,3}|=>|->|→|≈)\s*(-?` + numberPattern + `)\s*(?:\pL+|\([\pL\s]*\))?\.?\s*$`)
	hasOperator = regexp.MustCompile(`[\d)]\s*[+*/]\s*[-(\d]|[\d)]\s+-\s+[(\d]`)
	// modified matches words and signs that make the arithmetic something other than it reads.
	modified  = regexp.MustCompile(`(?i)\b(not|wrong|instead|mod|of|times|plus|minus|sqrt|log|abs|xor|hex|binary|base|overflow|wrap\w*|would|bug|old)\b|[%^]`)
	thousands = regexp.MustCompile(`(\d)[,_](\d{3})\b`)
	signs     = strings.NewReplacer("×", "*", "·", "*", " x ", " * ", "÷", "/", "−", "-", "$", "", "€", "", "£", "")
)

func derivations(s *subject) []problem {
	var problems []problem
	for i, comment := range s.document.Comments {
		if comment.Line < s.Line || comment.Line > s.EndLine || !strings.ContainsAny(comment.Text, "=>→≈") {
			continue
		}
		text := thousands.ReplaceAllString(thousands.ReplaceAllString(signs.Replace(comment.Text), "$1$2"), "$1$2")
		match := derivation.FindStringSubmatch(text)
		if match == nil || !hasOperator.MatchString(match[1]) || modified.MatchString(text) {
			continue
		}
		computed, ok := evaluate(match[1])
		if !ok {
			continue
		}
		continued := i+1 < len(s.document.Comments) && s.document.Comments[i+1].Line == comment.EndLine+1 && !comment.Trailing
		if !roundsTo(computed, match[2]) {
			problems = append(problems, problem{comment.Line, fmt.Sprintf("%s is %s, not %s.", match[1], show(computed), match[2])})
		} else if expected, line, found := s.expectationFor(comment); found && !continued && !accountsFor(text, computed, expected) {
			problems = append(problems, problem{line, fmt.Sprintf("The comment works out %s, and the assertion expects %s.", match[2], show(expected))})
		}
	}
	return problems
}

func show(value float64) string { return strconv.FormatFloat(value, 'g', 12, 64) }

// evaluate does exact arithmetic, in which 7 / 2 is 3.5.
func evaluate(arithmetic string) (float64, bool) {
	const longest = 200
	if len(arithmetic) > longest || strings.Contains(arithmetic, "//") || strings.Contains(arithmetic, "/*") {
		return 0, false
	}
	exact := number.ReplaceAllStringFunc(arithmetic, func(digits string) string { return digits + "e0" })
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, exact)
	if err != nil || result.Value == nil {
		return 0, false
	}
	value, _ := constant.Float64Val(result.Value)
	return value, true
}

// roundsTo allows rounding either way at the last digit written.
func roundsTo(computed float64, written string) bool {
	stated, _ := strconv.ParseFloat(written, 64)
	_, decimals, _ := strings.Cut(written, ".")
	return math.Abs(computed-stated) < math.Pow10(-len(decimals))*(1-1e-9)
}

// accountsFor allows a number that the comment gives, and the result rounded or in another unit such as cents.
func accountsFor(comment string, computed, expected float64) bool {
	return slices.ContainsFunc([]float64{1, 100, 1000, 0.01, 0.001}, func(scale float64) bool {
		return roundsTo(computed*scale, strconv.FormatFloat(expected, 'f', -1, 64)) && (scale == 1 || expected != 0)
	}) || slices.Contains(number.FindAllString(comment, -1), show(math.Abs(expected)))
}

// expectationFor returns the number that the one assertion beside a comment, or just below it, expects.
func (s *subject) expectationFor(comment source.Comment) (expected float64, line int, found bool) {
	line = comment.EndLine + 1
	if comment.Trailing {
		line = comment.Line
	}
	checks := s.checks()
	beside := slices.DeleteFunc(slices.Clone(checks), func(check *steps.Node) bool { return check.Line != line })
	// A comment above several assertions may be about any of them.
	if len(beside) != 1 || (!comment.Trailing && slices.ContainsFunc(checks, func(check *steps.Node) bool { return check.Line == line+1 })) {
		return 0, 0, false
	}
	if _, side, ok := beside[0].Equality(); ok {
		expected, found = numberOf(s.resolved(side))
	}
	return expected, line, found
}

var numberSuffix = regexp.MustCompile(`_?([iuf](8|16|32|64|128|size)|[nLlfFdD])$`)

// numberOf reads a number literal of any language.
func numberOf(node *steps.Node) (float64, bool) {
	if node.Kind == steps.Operator && len(node.Kids) == 1 && strings.HasSuffix(node.Text, "-") {
		value, ok := numberOf(node.Kids[0])
		return -value, ok
	}
	if node.Kind != steps.Const {
		return 0, false
	}
	if whole, err := strconv.ParseInt(node.Text, 0, 64); err == nil {
		return float64(whole), true
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(numberSuffix.ReplaceAllString(node.Text, ""), "_", ""), 64)
	return value, err == nil && !math.IsNaN(value)
}
