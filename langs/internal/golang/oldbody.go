package golang

import (
	"bytes"
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/source"
)

// oldBodies gathers what the old versions of a file's functions add to it. A declaration gets a line of its own after
// the end of the file, under another name; a literal stands inside today's, for the sake of its closure.
type oldBodies struct {
	done    source.Instrumented
	base    *file
	imports map[string]string
	lines   []string
}

// insert follows a function's guard with the call of its old version.
func (o *oldBodies) insert(edits *source.Edits, f function, asked *source.OldBody) {
	if o.base == nil {
		o.base, o.imports = parse(f.tree, f.path, asked.Content), map[string]string{}
	}
	olds := o.base.functions()
	i := slices.IndexFunc(olds, func(old function) bool { return old.span(old.node) == asked.Function.Span })
	if i < 0 || o.base.damaged || f.damaged {
		o.done.Refused[asked.ID] = "its old body could not be read"
		return
	}
	imports, refusal := f.fit(olds[i])
	if refusal != "" {
		o.done.Refused[asked.ID] = refusal
		return
	}
	maps.Copy(o.imports, imports)
	old, line := olds[i], f.line(f.body.Lbrace)
	callee := disguised(old.text(old.node))
	if decl, ok := old.node.(*ast.FuncDecl); ok {
		name, whole, named := expand("@Old%d", asked.ID), old.span(decl), old.span(decl.Name)
		o.lines = append(o.lines, disguised(string(old.content[whole.Start:named.Start])+name+string(old.content[named.End:whole.End])))
		callee, line = f.calling(edits, name), bytes.Count(f.content, []byte("\n"))+1+len(o.lines)
	}
	o.done.OldLines[asked.ID] = [2]int{line, line}
	call := callee + "(" + strings.Join(f.nameAll(edits, f.signature.Params, "P"), ", ")
	if params := variables(f.signature.Params); len(params) > 0 && is[*ast.Ellipsis](params[len(params)-1].kind) {
		call += "..."
	}
	if call += ")"; f.signature.Results.NumFields() == 0 {
		call += "; return"
	} else {
		call = "return " + call
	}
	edits.Insert(f.offset(f.body.Lbrace)+1, expand(" if @.Old(%d, %d) { ", asked.ID, asked.All)+call+" };")
}

// calling spells a function or method that is declared like this one.
func (f function) calling(edits *source.Edits, name string) string {
	if receiver := f.nameAll(edits, f.receiverList(), "Self"); len(receiver) > 0 {
		return receiver[0] + "." + name
	}
	if types := f.nameAll(edits, f.signature.TypeParams, "T"); len(types) > 0 {
		return name + "[" + strings.Join(types, ", ") + "]"
	}
	return name
}

func (f function) receiverList() *ast.FieldList {
	if decl, ok := f.node.(*ast.FuncDecl); ok {
		return decl.Recv
	}
	return nil
}

func (o *oldBodies) importText() (text string) {
	for _, name := range slices.Sorted(maps.Keys(o.imports)) {
		text += fmt.Sprintf("; import %s %q", name, o.imports[name])
	}
	return text
}

func (o *oldBodies) appendTo(content []byte) []byte {
	for _, line := range o.lines {
		content = append(content, "\n"+line...)
	}
	return content
}

// disguised puts code on one line, spelled so that a test that searches the file for a phrase of it finds nothing.
func disguised(text string) string {
	parts := tokens(text)
	for i, part := range parts {
		if value, err := strconv.Unquote(part); err == nil && part[0] == '"' {
			var escaped strings.Builder
			for _, b := range []byte(value) {
				fmt.Fprintf(&escaped, `\x%02x`, b)
			}
			parts[i] = `"` + escaped.String() + `"`
		}
	}
	return strings.Join(parts, " /**/ ")
}
