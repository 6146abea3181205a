package golang

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// The guards that are tried in turn when one breaks the build.
const (
	fullGuard    = iota
	plainGuard   // with no hints
	standInGuard // returns zero values, and does not look at calls
)

func (f *file) insertGuards(edits *source.Edits, guards []source.Guard, olds *oldBodies) (inserted int) {
	functions, refused := f.functions(), olds.done.Refused
	for _, guard := range guards {
		i := slices.IndexFunc(functions, func(candidate function) bool { return f.span(candidate.node) == guard.Function.Span })
		switch {
		case i < 0 || !functions[i].body.Rbrace.IsValid():
			refused[guard.ID] = "its body does not parse"
		case guard.Fallback > standInGuard:
			refused[guard.ID] = "it does not compile with a guard"
		default:
			functions[i].insertGuard(edits, guard)
			inserted++
		}
		switch {
		case guard.Old == nil:
		case refused[guard.ID] != "":
			refused[guard.Old.ID] = refused[guard.ID]
		default:
			olds.insert(edits, functions[i], guard.Old)
		}
	}
	return inserted
}

// insertGuard writes this on the line of the opening brace, with every added name prefixed:
//
//	func Total(items []Item) (R0 int) { switch Mode(7) {
//	case Gut: V0 := R0; Fill(7, "v", hints, &V0); return V0
//	case Watch: defer func(call Call) { call.Leave("v", R0) }(Enter(7, items)) };
//
// Copying the named results gives variables of the right types without spelling the types, which a parameter may
// shadow. Only the copies escape to the heap, and only when the mutant is on.
func (f function) insertGuard(edits *source.Edits, guard source.Guard) {
	s, results := f.shape(), f.nameAll(edits, f.signature.Results, "R")
	hints := "@.NoHints()"
	if guard.Fallback == fullGuard && f.built() { // a build with other tags may have other types
		if found := f.hints(s); len(found) > 0 {
			hints = fmt.Sprintf("@Hints%d()", guard.ID)
			edits.Insert(f.offset(f.top.End()), expand("; func %s @.Hints { return @.Hints{%s} }", hints, strings.Join(found, ", ")))
		}
	}
	text := "switch @.Mode(#) { case @.Gut: " + f.gut(s, results, hints, guard.Fallback)
	if f.takesIdentity(s) {
		text += "; case @.Echo: " + f.echo(s, results)
	}
	if guard.Fallback == fullGuard {
		text += f.offer()
	}
	if guard.Fallback < standInGuard {
		leave := strings.Join(append([]string{`"` + string(s) + `"`}, results...), ", ")
		text += fmt.Sprintf("; case @.Watch: defer func(@Call @.Call) { @Call.Leave(%s) }(%s)", leave, f.enter())
	}
	edits.Insert(f.offset(f.body.Lbrace)+1, strings.ReplaceAll(expand("%s };", text), "#", fmt.Sprint(guard.ID)))
}

// expand formats text in which @ stands for the run-time's name. No Go name or type has that sign.
func expand(format string, args ...any) string {
	return strings.ReplaceAll(fmt.Sprintf(format, args...), "@", runtimeName)
}

// nameAll returns the names of parameters or results, and gives one to each that has none.
func (f function) nameAll(edits *source.Edits, fields *ast.FieldList, prefix string) []string {
	var names []string
	for i, each := range variables(fields) {
		name := expand("@%s%d", prefix, i)
		switch {
		case each.usable():
			name = each.name.Name
		case each.name != nil:
			edits.Replace(f.span(each.name), name)
		case fields.Opening.IsValid():
			edits.Insert(f.offset(each.kind.Pos()), name+" ")
		default:
			edits.Wrap(f.span(each.kind), "("+name+" ", ")")
		}
		names = append(names, name)
	}
	return names
}

func (f function) gut(s shape, results []string, hints string, fallback int) string {
	switch {
	case s == "" && f.panics():
		return "@.Raise(#); return"
	case s == "":
		return "@.Skip(#); return"
	case fallback == standInGuard:
		return "@.StandIn(#); return"
	}
	var copies []string
	for i := range results {
		copies = append(copies, fmt.Sprint("@V", i))
	}
	return fmt.Sprintf(`%[1]s := %[2]s; @.Fill(#, "%[3]s", %[4]s, &%[5]s); return %[1]s`,
		strings.Join(copies, ", "), strings.Join(results, ", "), s, hints, strings.Join(copies, ", &"))
}

func (f function) echo(s shape, results []string) string {
	values := slices.Clone(results)
	values[0] = variables(f.signature.Params)[0].name.Name
	if flag := strings.Index(string(s), okResult); flag >= 0 {
		values[flag] = "0 == 0"
	}
	return "return " + strings.Join(values, ", ")
}

func (f function) enter() string {
	name, args := "Enter", []string{"#"}
	for _, param := range variables(f.signature.Params) {
		if !param.usable() {
			args = append(args, "@.Unnamed{}")
			continue
		}
		if _, variadic := param.kind.(*ast.Ellipsis); variadic {
			name = "EnterVariadic"
		}
		args = append(args, param.name.Name)
	}
	return fmt.Sprintf("@.%s(%s)", name, strings.Join(args, ", "))
}
