//go:build go1.21

package guard

import (
	"reflect"
	"strconv"
	"strings"
)

// sample is what an unmutated run tells the gutted ones. It is written as a JSON string:
// "rare" or "busy", then the type of each result, all joined by bars.
type sample []string

const (
	rare = "rare"
	busy = "busy"
	// seenPath stands for the type of a string that looked like a path.
	seenPath = "path"
)

// findSample picks a test's sample out of samples.json. Importing encoding/json would slow the linking of every test.
func findSample(samples, test string) sample {

	for _, key := range []string{test, "default"} {
		_, rest, _ := strings.Cut(samples, `"`+key+`":`)
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			text, _ := strconv.Unquote(quoted)
			return strings.Split(text, "|")
		}
	}
	return nil
}

func (s sample) rare() bool { return len(s) > 0 && s[0] == rare }

func (s sample) result(index int) string {
	if index+1 < len(s) {
		return s[index+1]
	}
	return ""
}

func appendTypes(text []byte, results []any) []byte {
	for _, result := range results {
		text = append(text, '|')
		if value, ok := result.(string); ok && looksLikePath(value) {
			text = append(text, seenPath...)
		} else if result != nil {
			text = append(text, reflect.TypeOf(result).String()...)
		}
	}
	return text
}

func looksLikePath(text string) bool {
	rooted := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../")
	return rooted && !strings.Contains(text, "\n") || len(text) > 2 && text[1:3] == `:\`
}
