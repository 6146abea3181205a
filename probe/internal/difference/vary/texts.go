package vary

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gutcheck/internal/list"
)

const longestText = 1100

var (
	oddPieces = []string{" ", "-", "_", ".", ",", "/", "0", "a", "A", "\n", "\t", "é", "😀", ":", "=", "+", "%", "'", `"`, `\`, "?", "#", "&", "<", "(", "*", "@", "\r\n", "$&", "__proto__", "constructor"}
	digits    = regexp.MustCompile(`\d+`)
	piece     = regexp.MustCompile(`(?s)\pL+|\d+|.`)
	// lookAround is what other languages' patterns have and Go's lack. Leaving it out still gives near matches.
	lookAround = regexp.MustCompile(`\(\?<?[=!](?:[^()\\]|\\.)*\)|\\[1-9Z]`)
)

// members returns the texts that a declared type allows, if the text is one of such a set.
func (c *Clues) members(text string) []string {
	return slices.Concat(list.Filter(c.unions, func(members []string) bool { return slices.Contains(members, text) })...)
}

func (c *Clues) textsNear(text string) []string {
	runes := []rune(text)
	found := []string{"", strings.ToUpper(text), strings.ToLower(text), " " + text, text + " ", " ", text + text}
	if len(runes) > 0 {
		found = append(found, string(runes[:1]), string(runes[1:]), string(runes[:len(runes)-1]), string(unicode.ToUpper(runes[0]))+string(runes[1:]))
	}
	for _, literal := range c.texts {
		found = append(found, literal, literal+text, text+literal, strings.Replace(text, literal, "", 1), strings.Replace(text, literal, literal+literal, 1))
	}
	for _, n := range c.numbers {
		if length := int(n); length > 1 && length < longestText {
			long := []rune(strings.Repeat(text+"a", length/(len(runes)+1)+2))
			found = append(found, string(long[:length]), string(long[:length+1]), string(long[:length-1]))
		}
	}
	for _, odd := range oddPieces {
		found = append(found, text+odd, odd+text, string(runes[:len(runes)/2])+odd+string(runes[len(runes)/2:]))
	}
	return found
}

func (c *Clues) anyPiece(random *rand.Rand) string {
	switch choice := random.IntN(8); {
	case choice < 3 && len(c.texts) > 0:
		return early(random, c.texts)
	case choice < 5 && len(c.patterns) > 0:
		return matching(random, early(random, c.patterns))
	case choice == 5 && len(c.examples) > 0:
		return pick(random, piece.FindAllString(pick(random, c.examples), -1))
	case choice == 6 && len(c.numbers) > 0:
		if code := early(random, c.numbers); code < unicode.MaxRune && unicode.IsPrint(rune(code)) {
			return string(rune(code))
		}
	}
	return pick(random, oddPieces)
}

func (c *Clues) anyText(random *rand.Rand, text string) string {
	pieces := piece.FindAllString(text, -1)
	if random.IntN(4) == 0 {
		pieces = strings.Split(text, "")
	}
	from := pick(random, []int{0, len(pieces), random.IntN(len(pieces) + 1), random.IntN(len(pieces) + 1), random.IntN(len(pieces) + 1)})
	to := min(len(pieces), from+1+random.IntN(2)*random.IntN(4))
	before, middle, after := strings.Join(pieces[:from], ""), strings.Join(pieces[from:to], ""), strings.Join(pieces[to:], "")
	switch choice := random.IntN(16); {
	case choice < 3:
		return before + c.anyPiece(random) + middle + after
	case choice < 5:
		return before + c.anyPiece(random) + after
	case choice == 5:
		return before + after
	case choice == 6:
		return before + middle + middle + after
	case choice == 7:
		return before + pick(random, []string{strings.ToUpper(middle), strings.ToLower(middle)}) + after
	case choice == 8:
		return pick(random, []string{before, middle + after})
	case choice == 9 && len(c.examples) > 0:
		return pick(random, c.examples)
	case choice > 13 && len(c.examples) > 0:
		other := piece.FindAllString(pick(random, c.examples), -1)
		at := random.IntN(len(other))
		return pick(random, []string{before + strings.Join(other[at:], ""), strings.Join(other[:at], "") + middle + after})
	case choice < 12 && digits.MatchString(text):
		at := pick(random, digits.FindAllStringIndex(text, -1))
		n, _ := strconv.ParseFloat(text[at[0]:at[1]], 64) // only digits
		return text[:at[0]] + strconv.FormatFloat(c.anyNumber(random, n, nil), 'f', -1, 64) + text[at[1]:]
	}
	return c.anyPiece(random) + pick(random, []string{"", "", c.anyPiece(random)})
}

// matching returns a text that a regular expression matches, or nearly.
func matching(random *rand.Rand, pattern string) string {
	parsed, err := syntax.Parse(lookAround.ReplaceAllString(strings.NewReplacer("(?=", "(?:", "(?<=", "(?:").Replace(pattern), ""), syntax.Perl)
	if err != nil {
		return ""
	}
	var text strings.Builder
	writeMatch(&text, random, parsed)
	return text.String()
}

func writeMatch(text *strings.Builder, random *rand.Rand, pattern *syntax.Regexp) {
	times := 1
	switch pattern.Op {
	case syntax.OpLiteral:
		text.WriteString(string(pattern.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteString(pick(random, oddPieces[:10]))
	case syntax.OpCharClass:
		if len(pattern.Rune) > 0 {
			at := 2 * random.IntN(len(pattern.Rune)/2)
			low, high := pattern.Rune[at], min(pattern.Rune[at+1], max(pattern.Rune[at], '~'))
			low = max(low, min(high, ' '))
			text.WriteRune(low + random.Int32N(high-low+1))
		}
	case syntax.OpAlternate:
		writeMatch(text, random, pick(random, pattern.Sub))
		return
	case syntax.OpQuest:
		times = random.IntN(2)
	case syntax.OpStar:
		times = random.IntN(3)
	case syntax.OpPlus:
		times = 1 + random.IntN(3)
	case syntax.OpRepeat:
		times = pick(random, []int{pattern.Min, max(pattern.Max, pattern.Min+1), max(pattern.Min, pattern.Max)})
	default:
	}
	for ; times > 0 && text.Len() < longestText; times-- {
		for _, part := range pattern.Sub {
			writeMatch(text, random, part)
		}
	}
}
