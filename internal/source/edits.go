package source

import (
	"cmp"
	"fmt"
	"slices"
)

// Edits queues changes against the original offsets of a text, and applies them in one pass.
type Edits struct{ queue []edit }

type edit struct {
	span Span
	text string
	// order sorts the edits at one offset: closing halves, then insertions and opening halves, then a replacement.
	order [2]int
}

// Insert adds text at an offset. Insertions at one offset keep the order of their calls.
func (e *Edits) Insert(offset int, text string) {
	e.queue = append(e.queue, edit{Span{offset, offset}, text, [2]int{1, len(e.queue)}})
}

// Wrap adds text on both sides of a span. Wraps that share an end nest properly when the outer one is queued first.
func (e *Edits) Wrap(span Span, before, after string) {
	if span.Start == span.End {
		e.Insert(span.Start, before+after)
		return
	}
	e.Insert(span.Start, before)
	e.queue = append(e.queue, edit{Span{span.End, span.End}, after, [2]int{0, -len(e.queue)}})
}

// Replace puts text in place of a span.
func (e *Edits) Replace(span Span, text string) {
	e.queue = append(e.queue, edit{span, text, [2]int{2, len(e.queue)}})
}

// Apply returns the edited text. It refuses edits that overlap.
func (e *Edits) Apply(content []byte) ([]byte, error) {
	queue := slices.SortedFunc(slices.Values(e.queue), func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.span.Start, b.span.Start), slices.Compare(a.order[:], b.order[:]))
	})
	var edited []byte
	done := 0
	for _, next := range queue {
		if next.span.Start < done || next.span.End < next.span.Start || next.span.End > len(content) {
			return nil, fmt.Errorf("edit of bytes %d to %d overlaps another or leaves the file", next.span.Start, next.span.End)
		}
		edited = append(append(edited, content[done:next.span.Start]...), next.text...)
		done = next.span.End
	}
	return append(edited, content[done:]...), nil
}
