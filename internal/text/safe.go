package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// GitHub's runner obeys "::" at the start of a line, and it and Azure's obey "##[" or "##vso[" anywhere.
	leadingColons = regexp.MustCompile(`(?m)^([\s\p{Z}]*):(:)`)
	logCommand    = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)
)

// Visible drops colour codes, and spells out every other character that could drive a terminal or reorder
// what is shown. Line feeds and tabs stay.
func Visible(s string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(colourCode.ReplaceAllString(s, ""), "\r\n", "\n") {
		switch {
		case r == '\n' || r == '\t':
			out.WriteRune(r)
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\x%02x`, r)
		case unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Block makes someone else's lines safe for a terminal or a CI log.
func Block(s string) string {
	return leadingColons.ReplaceAllString(logCommand.Replace(Visible(s)), `$1:\$2`)
}

// Line is Block for text that must stay on one line.
func Line(s string) string { return Block(Flat(s)) }

// Flat is Visible for text that must stay on one line.
func Flat(s string) string { return strings.NewReplacer("\n", `\n`, "\t", " ").Replace(Visible(s)) }

// Clip shortens s to at most limit characters, ending in an ellipsis if it was cut.
func Clip(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}
