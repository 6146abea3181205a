// Package text reads what people write, and words what they read.
package text

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile returns a file as UTF-8 with no byte-order mark, whether it was saved as that or as UTF-16.
func ReadFile(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(content), nil
}

// Decode is ReadFile for content in hand. Content with no byte-order mark is left as it is.
func Decode(content []byte) []byte {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil {
		return decoded
	}
	return content
}

// Count writes a number with its noun: "1 test", "2 tests".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Nearest returns the known word that word is most likely a misspelling of, or "".
func Nearest(word string, known []string) string {
	word = strings.ToLower(word)
	nearest, least := "", max(2, len(word)/3)+1
	for _, candidate := range known {
		if edits := distance(word, candidate); edits < least {
			nearest, least = candidate, edits
		}
	}
	return nearest
}

// distance is the Levenshtein distance, in bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
