package text

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

var notLetters = regexp.MustCompile(`[^\pL\pN]+`)

// Squeezed keeps a name's letters and digits, in lower case, so that its spellings compare equal.
func Squeezed(name string) string { return strings.ToLower(notLetters.ReplaceAllString(name, "")) }

// Hash is a short name for a list of texts.
func Hash(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// FirstLine is the first that is not blank.
func FirstLine(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return line
}

var (
	wordStart      = regexp.MustCompile(`(\p{Ll}|\pN)(\p{Lu})`)
	wordAfterUpper = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)
)

// Words spells a name or a phrase as lower-case words with a space between them: dropEmpty is "drop empty".
func Words(phrase string) string {
	apart := wordAfterUpper.ReplaceAllString(wordStart.ReplaceAllString(phrase, "$1 $2"), "$1 $2")
	return strings.ToLower(strings.TrimSpace(notLetters.ReplaceAllString(apart, " ")))
}
