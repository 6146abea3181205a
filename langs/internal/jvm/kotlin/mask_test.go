package kotlin

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStringsNestedPastWhatTheGrammarSurvivesAreRefused(t *testing.T) {
	nested := func(depth int) []byte {
		return []byte("fun f() = " + strings.Repeat(`"${`, depth) + "1" + strings.Repeat(`}"`, depth))
	}
	_, err := Dialect{}.Read(nested(mostTemplates))
	assert.NoError(t, err)
	_, err = Dialect{}.Read(nested(1100))
	assert.ErrorContains(t, err, "string templates nest more than 500 deep")
}

func FuzzMask(f *testing.F) {
	f.Add([]byte("@A(\n1) fun interface B { val e = $$\"\"\"$a\"\"\"\" /* /* */ */ + '\\'' + \"${`x` { 0..<1 }}\" // c\n fun g() { a.B.() } }"))
	lineEnds := regexp.MustCompile("\n")
	f.Fuzz(func(t *testing.T, content []byte) {
		if masked, err := mask(content); err == nil {
			assert.Len(t, masked, len(content))
			assert.Equal(t, lineEnds.FindAllIndex(content, -1), lineEnds.FindAllIndex(masked, -1))
		}
	})
}
