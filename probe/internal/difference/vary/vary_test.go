package vary_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/probe/internal/difference/value"
	"gutcheck/probe/internal/difference/vary"
)

func call(parts ...*value.Value) *value.Value { return &value.Value{Kind: value.Call, Parts: parts} }

func named(name string, kind value.Kind, text string) *value.Value {
	return (&value.Value{Kind: kind, Text: text}).Named(name)
}

// textsAt lists what a place holds in many inputs.
func textsAt(source vary.Source, input *value.Value, path ...int) []string {
	varier := vary.New(vary.Read(source), func(text string) bool { return strings.HasPrefix(text, "sk-") })
	varier.Learn(input)
	inputs := varier.Neighbours(input, 1000)
	for range 500 {
		inputs = append(inputs, varier.Stray(input))
	}
	var texts []string
	for _, each := range append(inputs, varier.Shorter(input)...) {
		texts = append(texts, each.At(path).Text)
	}
	return texts
}

func TestLiteralsAndConstantsAreTriedWithTheirNeighbours(t *testing.T) {
	source := vary.Source{Language: "python", Function: "def f(n): return n > LIMIT or n == 2 ** 9", Constants: "LIMIT = 60 * 61\nOTHER = 77777\n"}
	texts := textsAt(source, call(named("n", value.Int, "4")), 0)
	assert.Subset(t, texts, []string{"3659", "3660", "3661", "512", "0", "-4"})
	assert.NotContains(t, texts, "77777")
	assert.NotContains(t, strings.Join(texts, " "), ".", "an int stays one")
	assert.Equal(t, texts, textsAt(source, call(named("n", value.Int, "4")), 0), "it is seeded")
}

func TestTextsMatchThePatternsOfTheSource(t *testing.T) {
	source := vary.Source{Language: "javascript", Function: `(id) => /^(?!x)zq-\d{3}$/.test(id)`}
	assert.True(t, slices.ContainsFunc(textsAt(source, call(named("id", value.Text, "a")), 0), regexp.MustCompile(`^zq-\d{3}$`).MatchString))
}

func TestInputsStayWithinTheirTypes(t *testing.T) {
	source := vary.Source{Language: "javascript", Function: "function f(kind: Kind, note?: string, name: string) {}", Types: "type Kind = 'a' | 'b';"}
	input := call(named("kind", value.Text, "a"), named("note", value.Text, "x"), named("name", value.Text, "x"))
	assert.Subset(t, []string{"a", "b"}, textsAt(source, input, 0))
	assert.Contains(t, textsAt(source, input, 1), "undefined")
	assert.NotContains(t, textsAt(source, input, 2), "undefined")
}

func TestSecretsAndPrivateFieldsStayWhole(t *testing.T) {
	private := named("_count", value.Int, "3")
	private.Hidden = true
	input := call(named("key", value.Text, "sk-live-12345"), &value.Value{Kind: value.Record, Parts: []*value.Value{private}}, named("other", value.Text, "a"))
	source := vary.Source{Language: "python", Function: "key, other, _count"}
	assert.Subset(t, []string{"sk-live-12345"}, textsAt(source, input, 0))
	assert.Subset(t, []string{"3"}, textsAt(source, input, 1, 0))
	assert.NotContains(t, strings.Join(textsAt(source, input, 2), " "), "live")
}
