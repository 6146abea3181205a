// Package secret keeps the values of the environment and of ignored files out of what gutcheck stores and shows.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gutcheck/internal/source"
)

const (
	maskStart = "[secret "
	// shortest is the length below which a value, or a piece of one beside an ellipsis, gives too little away.
	shortest = 6
	// telling is the length from which a piece of a value is masked wherever it stands.
	telling = 12
	// shortestClipped is the length from which a text may have been cut with no ellipsis.
	shortestClipped = 190
)

// Masker replaces each secret with "[secret NAME]". It is safe for concurrent use, and a nil one masks nothing.
type Masker struct {
	tree  *source.Tree
	index func() map[string][]position
	// withheld holds, by the text that stands for it, what a runner must get back as it gave it.
	withheld sync.Map
}

// position is a place in one spelling of a secret.
type position struct {
	*spelling
	offset int
}

// New returns the masker of an environment, as NAME=VALUE, and of a tree's Env and ignored files.
// The tree may be nil. Nothing is read until the first text is masked.
func New(environment []string, tree *source.Tree, ignored func() []string) *Masker {
	return &Masker{tree: tree, index: sync.OnceValue(func() map[string][]position {
		values := fromEnvironment(environment)
		if tree != nil {
			for name, text := range tree.Env {
				values = append(values, secretsIn(name, text, true)...)
			}
			for _, file := range candidates(tree, ignored()) {
				values = append(values, fromFile(file, tree.Read(file))...)
			}
		}
		return indexOf(values)
	})}
}

func indexOf(values []value) map[string][]position {
	slices.SortFunc(values, func(a, b value) int { return cmp.Or(cmp.Compare(a.text, b.text), cmp.Compare(a.name, b.name)) })
	index := map[string][]position{}
	for _, v := range slices.CompactFunc(values, func(a, b value) bool { return a.text == b.text }) {
		for _, s := range spellings(v) {
			for offset := 0; offset+shortest <= len(s.text); offset++ {
				start := s.text[offset : offset+shortest]
				index[start] = append(index[start], position{s, offset})
			}
		}
	}
	return index
}

// Masked reports whether a secret was taken out of a text.
func Masked(text string) bool { return strings.Contains(text, maskStart) }

// Text masks the secrets in a text: whole or cut short, in either case, and in any of their spellings.
func (m *Masker) Text(text string) string {
	if m == nil || len(text) < shortest {
		return text
	}
	index, folded := m.index(), fold(text)
	var out strings.Builder
	done := 0
	for at := 0; at+shortest <= len(text); at++ {
		if strings.HasPrefix(text[at:], maskStart) { // a text may pass through twice
			at += max(0, strings.IndexByte(text[at:min(len(text), at+longestName+len(maskStart)+1)], ']'))
			continue
		}
		name, length := longestAt(folded, at, index[folded[at:at+shortest]])
		if length > 0 {
			out.WriteString(text[done:at] + maskStart + name + "]")
			done = at + length
			at = done - 1
		}
	}
	if done == 0 {
		return text
	}
	return strings.ToValidUTF8(out.String()+text[done:], "")
}

func longestAt(text string, at int, positions []position) (name string, length int) {
	for _, p := range positions {
		n, rest := shortest, p.text[p.offset:]
		for n < len(rest) && at+n < len(text) && text[at+n] == rest[n] {
			n++
		}
		isClipped := at+n == len(text) && len(text) >= shortestClipped
		isCut := (p.offset == 0 && (isClipped || startsWithEllipsis(text[at+n:]))) || (n == len(rest) && endsWithEllipsis(text[:at]))
		if n > length && (n == len(p.text) || n >= p.telling || isCut) {
			name, length = p.name, n
		}
	}
	return name, length
}

func startsWithEllipsis(text string) bool {
	text = strings.TrimLeft(text, `'"`)
	return strings.HasPrefix(text, "…") || strings.HasPrefix(text, "...")
}

func endsWithEllipsis(text string) bool {
	return strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...")
}

// fold lowers ASCII letters alone, so that offsets stay as they are.
func fold(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

// Lines returns a log that masks each line, or nil for no log.
func (m *Masker) Lines(log func(string)) func(string) {
	if log == nil {
		return nil
	}
	return func(line string) { log(m.Text(line)) }
}

// Error masks an error's text. errors.Is and errors.As still see what it wraps.
func (m *Masker) Error(err error) error {
	if err == nil {
		return nil
	}
	if text := m.Text(err.Error()); text != err.Error() {
		return maskedError{err, text}
	}
	return err
}

type maskedError struct {
	cause error
	text  string
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }
