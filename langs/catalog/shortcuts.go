package catalog

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Some branches only save time, and no test of results can notice that one is not taken. Taking it wrongly still matters.

var (
	// Only phrases that speak of cost. "Fast delivery" is behaviour, and so may be "no decoding is needed".
	speaksOfShortcut = regexp.MustCompile(`(?i)\b(fast[- ]?path|hot path|optimi[sz]ation|for (speed|performance)|common case|by far the most common|` +
		`avoids? (an? |the )?(alloc|copy))`)
	speaksOfSpeed = regexp.MustCompile(`(?i)\b((is|are|much) (faster|slower) than|call overhead|crossover|benchmark)`)
	speaksOfHang  = regexp.MustCompile(`(?i)\b((infinite|endless) loop|(loop|iterat|spin)\w* forever)`)
	sizeCheck     = regexp.MustCompile(`^(?:len\([\w.]+\)|[\w.]+\.(?:length|length\(\)|len\(\)|size\(\)))[<>]=?([A-Za-z_]\w*)$`)
	// absenceCheck gives the text in which something is not found.
	absenceCheck = regexp.MustCompile(`^(?:!(\w+)\.(?:includes|contains)\(.*\)|!strings\.Contains\w*\((\w+),.*\)|['"].*['"]notin(\w+)|(\w+)\.(?:indexOf|find)\(.*\)(?:===?-1|<0))$`)
)

// narrows reports whether the mutant makes a condition hold only where the original does.
func (m Mutant) narrows(condition site) bool {
	if m.Span != condition.Span {
		return holds(condition.Span, m.Span) && m.Kind == source.ClauseFalse && !condition.matches(condition.original, `(!|not)\(`)
	}
	return m.Kind == source.ConditionFalse || m.Kind == source.LogicSwapped && siteOf(m).matches(unspaced(m.Original), `^$L(\|\||or)$R$`)
}

// isShortcut reports whether a comment calls a branch one, or it hands back a text in which there is nothing to change.
func (s site) isShortcut() bool {
	body, _ := s.branch()
	returns := strings.Contains(body, "return") || strings.HasPrefix(s.after, "?")
	return returns && speaksOfShortcut.MatchString(s.comments()) || s.returnsUnchanged(body)
}

var handsOver = regexp.MustCompile(`^\)?[:{]?return(?:\w+\.)?(\w+)\([\w,]*\);?\}*$`)

// leadsToSlowPath recognizes a branch that leaves the work to a function which its name, or the caller's comment, calls slow.
// Always taking that way only costs time.
func (s site) leadsToSlowPath() bool {
	body, _ := s.branch()
	call := handsOver.FindStringSubmatch(body)
	return call != nil && (s.matches(call[1], `(Slow|_slow)(_?[Pp]ath)?$|^slow_?[Pp]ath$`) ||
		s.matches(s.In.Document.commentsAbove(s.In.Function.Line), `\b(expensive|slow path)\b[^.]*\b`+call[1]+`\b`))
}

// preventsHang recognizes the way out of a loop that would never end. Without it a test hangs, which kills nothing.
func (s site) preventsHang() bool {
	body, _ := s.branch()
	return s.matches(s.before, `while|for`) && s.matches(body, `^\)?[:{]?(break|return|raise|throw)`) &&
		(speaksOfHang.MatchString(s.comments()) || s.findsNoProgress())
}

// findsNoProgress recognizes "now == previous" in a while loop that has just set previous to now.
func (s site) findsNoProgress() bool {
	now, previous, isEquality := strings.Cut(strings.Replace(s.original, "===", "==", 1), "==")
	s.left, s.right = now, previous
	return isEquality && s.matches(s.before, `while.*($R(,$L)?=$L|$L(,$R)?=$R)`)
}

func (s site) returnsUnchanged(body string) bool {
	check := s.original
	if position, isSearch := strings.CutSuffix(check, "===-1"); isSearch {
		if search := regexp.MustCompile(regexp.QuoteMeta(position) + `=(\w+\.indexOf\([^()]*\));?if\($`).FindStringSubmatch(s.before); search != nil {
			check = search[1] + "===-1"
		}
	}
	match := absenceCheck.FindStringSubmatch(check)
	return match != nil && s.matches(body, `^\)?[:{]?return`+strings.Join(match[1:], "")+`;?\}*$`)
}

// isTuned reports whether a condition picks between two ways to the same result, by a constant whose comment says
// that it was chosen for speed.
func (c *Catalog) isTuned(s site) bool {
	match := sizeCheck.FindStringSubmatch(s.original)
	if match == nil {
		return false
	}
	name := match[1]
	definition := regexp.MustCompile(`\b` + name + `\b[^=\n]*= *\d`)
	return slices.ContainsFunc(c.inSight(s.In.Document, name), func(d *Document) bool {
		if !definition.Match(d.Content) {
			return false
		}
		line, _ := d.Position(definition.FindIndex(d.Content)[0])
		return speaksOfSpeed.MatchString(d.commentsAbove(line))
	})
}
