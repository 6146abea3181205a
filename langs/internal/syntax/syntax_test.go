package syntax

import (
	"strings"
	"testing"
	"time"

	"github.com/smacker/go-tree-sitter/java"
	"github.com/stretchr/testify/assert"
)

func TestTheParserGivesUpOnTextThatWouldTakeItMinutes(t *testing.T) {
	content := []byte("class A { int f() { return " + strings.Repeat("a<", 20_000))
	_, err := parseWithin(10*time.Millisecond, java.GetLanguage(), content, content)
	assert.ErrorContains(t, err, "the parser made no sense of it in 10ms")
}
