package javascript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"gutcheck/internal/jsruntime"
	"gutcheck/internal/source"
)

// Instrument implements source.Language.
func (Language) Instrument(job source.Job) (source.Instrumented, error) {
	done := source.Instrumented{Files: jsruntime.Files(), Refused: map[int]string{}}
	table := map[int]guardEntry{}
	for _, file := range job.Files {
		m, err := parseModule(job.Tree, file.Path, file.Content)
		if err != nil {
			return done, fmt.Errorf("guard %s: %w", file.Path, err)
		}
		w := &rewriter{module: m, table: table, refused: done.Refused, broughtImports: map[string]string{}}
		// The order is that of nesting, where several wrap one node.
		guards := w.addGuards(file.Guards)
		w.addImports()
		w.addMarks(file.Marks)
		for _, g := range guards {
			g.watchResults()
		}
		w.addSwitches(file.Switches)
		if len(w.wraps) == 0 {
			continue
		}
		if done.Files[file.Path], err = w.apply(filepath.Join(job.Root, filepath.FromSlash(jsruntime.Entry))); err != nil {
			return done, fmt.Errorf("guard %s: %w", file.Path, err)
		}
	}
	var err error
	done.Files[jsruntime.Table], err = json.Marshal(map[string]any{"state": job.State, "guards": table})
	return done, err
}

// rewriter collects the edits of one file.
type rewriter struct {
	*module
	table   map[int]guardEntry
	refused map[int]string
	wraps   []wrap
	edits   source.Edits
	// base is the older version of the file, and broughtImports what its bodies need, by name.
	base           *module
	broughtImports map[string]string
}

type wrap struct {
	span          source.Span
	before, after string
}

// wrap queues text around a span. Of two wraps of one span, the first is outside.
func (w *rewriter) wrap(span source.Span, before, after string) {
	w.wraps = append(w.wraps, wrap{span, before, after})
}

// typed returns an annotation, in a file that takes them. Nothing checks the types of a component as its tests run.
func (w *rewriter) typed(annotation string) string {
	if isTypeScript(w.path) {
		return annotation
	}
	return ""
}

func (w *rewriter) apply(runtime string) ([]byte, error) {
	w.stopTypeChecks()
	slices.SortStableFunc(w.wraps, func(a, b wrap) int {
		return cmp.Or(cmp.Compare(a.span.Start, b.span.Start), cmp.Compare(b.span.End, a.span.End))
	})
	for _, each := range w.wraps {
		w.edits.Wrap(each.span, each.before, each.after)
	}
	edited, err := w.edits.Apply(w.content)
	if !bytes.HasSuffix(edited, []byte("\n")) {
		edited = append(edited, '\n')
	}
	if isComponent(w.path) {
		return withDeclaration(w.path, edited, w.loader(runtime)), err
	}
	return append(edited, w.loader(runtime)...), err
}

// enter names the function through which a file's guards reach the run-time. Guards test that it is in scope,
// since a function may be sent elsewhere as text.
const enter = "__gutcheckEnter"

// declaresGlobalThis errs towards a match, which costs nothing unless code may not be made from strings.
var declaresGlobalThis = regexp.MustCompile(`\b(var|let|const|function|class|enum|namespace|import|as)\s+globalThis\b|[{,]\s*globalThis\s*[,}=]`)

// loader declares enter. A declaration is hoisted, so it works from the last line, and in a cycle of imports.
// It names no import or require, which bundlers and mocks would follow. Jest's sandbox has a copy of process that
// leads to its own module registry, so the real one comes from the main context. If mock-fs hides the run-time,
// it is loaded as disk.cjs reads files.
func (w *rewriter) loader(runtime string) string {
	path, _ := json.Marshal(runtime) // a string always can be
	global := "globalThis"
	if declaresGlobalThis.Match(w.content) || !w.isGlobal(global) {
		global = fmt.Sprintf(`%s.global||(%[1]s.global=(function(){}).constructor("return this")())`, enter)
	}
	return fmt.Sprintf(`;function %[1]s(id,args%[3]s,self%[3]s)%[4]s{if(%[1]s.go)return %[1]s.go(id,args,self);var g=%[5]s;`+
		`if(!g.__gutcheck&&!%[1]s.tried){%[1]s.tried=true;try{var p=g.process,`+
		`load=function(){(p.getBuiltinModule?p.getBuiltinModule("vm").runInThisContext("process").getBuiltinModule("module"):p.mainModule.constructor)`+
		`.createRequire(%[2]s)(%[2]s).install(g)};`+
		`try{load()}catch(e){var b=p.binding("fs"),m=b._mockedBinding;if(m)try{delete b._mockedBinding;load()}finally{b._mockedBinding=m}}}catch(e){}}`+
		`return(%[1]s.go=g.__gutcheck)?%[1]s.go(id,args,self):{}}`,
		enter, path, w.typed("?"), w.typed(":any"), global)
}
