package jvm

import (
	"fmt"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/blocks"
)

// Insertion is the text that goes around a span, which may be empty.
type Insertion struct {
	Span          source.Span
	Before, After string
}

// Blocks implements source.Marker.
func (l Language) Blocks(_ *source.Tree, path string, content []byte) []source.Block {
	unit, err := l.Read(content)
	if err != nil || otherPlatform.MatchString(sourceSet(path)) {
		return nil
	}
	return blocks.Plain(l.Grammar().Find(unit.Root))
}

func (l Language) marks(unit *Unit, marks []source.Mark, stub string, refused map[int]string) (insertions []Insertion) {
	for id, found := range l.Grammar().Marked(unit.Root, marks, refused) {
		if insertion, ok := unit.Mark(found, stub, flips(stub, id)); ok {
			insertions = append(insertions, insertion)
		} else {
			refused[id] = "its block has no safe place for a mark"
		}
	}
	return insertions
}

// Before puts a statement ahead of a block that stands among others. Its span goes to the end of their body, so that
// all that is inserted in the first of them nests inside it.
func Before(found blocks.Found, statement string) Insertion {
	if found.First == nil {
		start := found.Body.Child("{").Span.End
		return Insertion{Span: source.Span{Start: start, End: start}, Before: statement}
	}
	return Insertion{Span: source.Span{Start: found.First.Span.Start, End: found.Body.Span.End}, Before: statement}
}

// flips is the call that hits a switch and says whether it is on.
func flips(stub string, id int) string { return fmt.Sprintf("%s.Guard.flips(%d)", stub, id) }
