package javascript

import (
	"regexp"
	"strings"
	"sync"
)

// lazyRegexp is compiled on first use, since most starts of gutcheck, such as a hook's, read no JavaScript.
type lazyRegexp func() *regexp.Regexp

func compile(pattern string) lazyRegexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// byWord turns lists of words inside out.
func byWord[T comparable](lists map[T]string) map[string]T {
	table := map[string]T{}
	for value, words := range lists {
		for word := range strings.FieldsSeq(words) {
			table[word] = value
		}
	}
	return table
}
