package jvm

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/declared"
	"gutcheck/langs/internal/syntax"
)

// OldBody is a function as the base has it.
type OldBody struct {
	// Node is its definition, in the tree of Content.
	Node    *syntax.Node
	Content []byte
	// On is the condition under which it runs.
	On string
}

// Held is the text that goes around today's body to hold the old one, which then stands at the offset At.
type Held struct {
	Before, After string
	At            int
}

// Import is an import of one name.
type Import struct {
	// Name is what it brings in, Path where from, and Text the whole statement on one line.
	Name, Path, Text string
}

// oldBodies writes those of one file.
type oldBodies struct {
	language Language
	tree     *source.Tree
	today    *Unit
	before   *Unit
	// imports are those that the bodies written so far need back.
	imports []string
}

// hold writes the old body of a guard, or says why it cannot.
func (o *oldBodies) hold(today Definition, guard Guard) (held Held, refusal string) {
	const unreadable = "its syntax could not be read"
	if o.before == nil {
		var err error
		if o.before, err = o.language.Read(guard.Old.Content); err != nil {
			return Held{}, unreadable
		}
	}
	i := slices.IndexFunc(o.before.Definitions, func(d Definition) bool { return d.Span == guard.Old.Function.Span })
	if i < 0 || o.before.Definitions[i].Node.Damaged || today.Node.Damaged {
		return Held{}, unreadable
	}
	old := o.before.Definitions[i]
	imports, fits := o.needs(old)
	if !fits {
		return Held{}, source.Misfit
	}
	on := fmt.Sprintf("%s.Guard.runsOld(%d, %d)", guard.Stub, guard.Old.ID, guard.Old.All)
	held, refusal = today.Hold(guard, OldBody{old.Node, guard.Old.Content, on})
	switch {
	case refusal != "" && len(imports) > 0:
		return Held{}, source.Misfit // a rebuild would lack them
	case refusal != "":
		return Held{}, refusal
	}
	o.imports = append(o.imports, imports...)
	return held, ""
}

// needs returns the imports that went with an old body, and whether all else that it names is as it was.
func (o *oldBodies) needs(old Definition) (imports []string, fits bool) {
	was, is := o.language.Declared(o.before.Root), o.language.Declared(o.today.Root)
	uses := old.Uses()
	for name := range uses {
		if !is.Keeps(name, was) {
			return nil, false
		}
	}
	for _, lost := range o.language.Imports(o.before.Root) {
		if !uses[lost.Name] || is.Mentions(lost.Name) {
			continue
		}
		if o.isOwn(lost) && !o.isDeclared(lost.Name) {
			return nil, false
		}
		imports = append(imports, lost.Text)
	}
	return imports, true
}

// isOwn reports whether an import starts as the file's package does, and so is likely of the project.
func (o *oldBodies) isOwn(lost Import) bool {
	own := strings.Split(o.today.Package, ".")
	return strings.HasPrefix(lost.Path, strings.Join(own[:max(1, min(2, len(own)-1))], ".")+".")
}

func (o *oldBodies) isDeclared(name string) bool {
	declaration := regexp.MustCompile(`\b(class|interface|enum|record|object|typealias|static|fun|val|var)\b[^=(\n]*\b` + regexp.QuoteMeta(name) + `\b`)
	return slices.ContainsFunc(o.tree.Paths, func(file string) bool {
		if path.Ext(file) != ".java" && path.Ext(file) != ".kt" {
			return false
		}
		content := o.tree.Read(file)
		return bytes.Contains(content, []byte(name)) && declaration.Match(content)
	})
}

// restoreImports puts them before the first import or declaration.
func (o *oldBodies) restoreImports(edits *source.Edits) {
	for _, node := range o.today.Root.Kids() {
		if len(o.imports) > 0 && !isPreamble(node) {
			edits.Insert(node.Span.Start, strings.Join(slices.Compact(slices.Sorted(slices.Values(o.imports))), " ")+" ")
			return
		}
	}
}

// FreeWords returns the words of a function, less those that stand only for its own variables.
func FreeWords(function *syntax.Node, declares, isMember func(*syntax.Node) bool) map[string]bool {
	words := declared.Words(function)
	function.Walk(func(n *syntax.Node) bool {
		if declares(n) {
			delete(words, n.Text())
		}
		return true
	})
	function.Walk(func(n *syntax.Node) bool {
		if isMember(n) {
			words[n.Text()] = true
		}
		return true
	})
	return words
}
