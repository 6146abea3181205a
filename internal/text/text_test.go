package text_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"gutcheck/internal/text"
)

func TestOthersTextIsMadeHarmless(t *testing.T) {
	for raw, want := range map[string]string{
		"\x1b[31mred\x1b[0m":  "red",
		"\x1b]0;title\x07":    `\x1b]0;title\x07`,
		"over\rwritten":       `over\x0dwritten`,
		"a\r\n\tb":            "a\n\tb",
		"left\u202eright":     `left\u202eright`,
		"\u009b2J":            `\x9b2J`,
		"bad \xff byte":       "bad \ufffd byte",
		"a\n  ::error::x":     "a\n  :\\:error::x",
		"see ##[group]":       `see ##\[group]`,
		"tests::adds naïve ✓": "tests::adds naïve ✓",
	} {
		assert.Equal(t, want, text.Block(raw))
	}
	assert.Equal(t, `a\nb c`, text.Line("a\nb\tc"))
}

func TestNoLineKeepsAControlCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := text.Line(string(rapid.SliceOf(rapid.Byte()).Draw(t, "raw")))
		assert.Equal(t, -1, strings.IndexFunc(line, unicode.IsControl))
	})
}

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"sincee": "since", "JSON": "json", "max-probe": "max-probes", "verbose": ""} {
		assert.Equal(t, want, text.Nearest(word, []string{"since", "json", "jobs", "max-probes"}))
	}
}

func TestWording(t *testing.T) {
	assert.Equal(t, "1 test", text.Count(1, "test"))
	assert.Equal(t, "0 tests", text.Count(0, "test"))
	assert.Equal(t, "naï…", text.Clip("naïve", 4))
	assert.Equal(t, "naïve", text.Clip("naïve", 5))
}
