package rust

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the run-time
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

const (
	guardFile  = ".gutcheck-rust/guard.rs"
	eitherFile = ".gutcheck-rust/either.rs"
)

var (
	//go:embed shim/guard.rs
	guardShim []byte
	//go:embed shim/either.rs
	eitherShim []byte
)

// allowLints keeps inserted code from breaking a crate that denies lints.
const allowLints = "#[allow(unknown_lints, unused, unused_comparisons, unused_qualifications, unused_results, trivial_casts, trivial_numeric_casts, deprecated)] "

// Instrument implements source.Language.
func (Language) Instrument(job source.Job) (source.Instrumented, error) {
	result := source.Instrumented{Files: map[string][]byte{}, Refused: map[int]string{}, OldLines: map[int][2]int{}}
	for _, file := range job.Files {
		module, err := moduleWith(job.Tree, file.Path, file.Content)
		if err != nil {
			return result, fmt.Errorf("%s: %w", file.Path, err)
		}
		w := newRewrite(module, file.Content)
		for _, guard := range file.Guards {
			w.guardWithOldBody(guard, result)
		}
		w.marks(file.Marks, result.Refused)
		w.switches(file, result.Refused)
		if len(w.touched) == 0 {
			continue
		}
		declarations := loadShim(job.Root, guardFile, w.runtime)
		if w.usesEither {
			declarations += loadShim(job.Root, eitherFile, w.runtime+"_either")
			result.Files[eitherFile] = eitherShim
		}
		if result.Files[file.Path], err = w.apply(declarations); err != nil {
			return result, fmt.Errorf("%s: %w", file.Path, err)
		}
		result.Files[guardFile] = bytes.Replace(guardShim, []byte(`"{state}"`), []byte(quote(job.State)), 1)
	}
	return result, nil
}

func loadShim(root, file, name string) string {
	return fmt.Sprintf("#[path = %s] mod %s; ", quote(filepath.Join(root, filepath.FromSlash(file))), name)
}

// quote writes a Rust string literal on one line.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(text) + `"`
}

// rewrite collects the edits of one file.
type rewrite struct {
	file    *module
	content []byte
	edits   source.Edits
	// runtime names the file's own copy of the run-time. A file cannot rely on its crate's root, since it may be
	// part of several crates; and the name differs between files, which include! may put in one module.
	runtime    string
	usesEither bool
	functions  map[int]*node // by offset
	touched    []*node
	// wraps are queued last, outermost first, so that those of guards and switches nest.
	wraps []wrap
}

type wrap struct {
	span          source.Span
	before, after string
}

func newRewrite(file *module, content []byte) *rewrite {
	w := &rewrite{file: file, content: content, functions: map[int]*node{}}
	w.runtime = fmt.Sprintf("gutcheck_%.4x", sha256.Sum256([]byte(file.file)))
	for _, function := range functionsIn(file.body) {
		w.functions[function.Span.Start] = function
	}
	return w
}

// placed fills in the path from a node to the run-time.
func (w *rewrite) placed(at *node, code string) string {
	path := ""
	for mod := at.Ancestor("mod_item"); mod != nil; mod = mod.Ancestor("mod_item") {
		path += "super::"
	}
	if path == "" {
		path = "self::"
	}
	return strings.ReplaceAll(code, runtime, path+w.runtime)
}

func (w *rewrite) wrap(at *node, span source.Span, before, after string) {
	w.wraps = append(w.wraps, wrap{span, w.placed(at, before), w.placed(at, after)})
}

// touch prepares a function for inserted code.
func (w *rewrite) touch(function *node) {
	if !slices.Contains(w.touched, function) {
		w.touched = append(w.touched, function)
		w.edits.Insert(function.Span.Start, allowLints)
	}
}

func (w *rewrite) apply(declarations string) ([]byte, error) {
	slices.SortStableFunc(w.wraps, func(a, b wrap) int { return (b.span.End - b.span.Start) - (a.span.End - a.span.Start) })
	for _, next := range w.wraps {
		w.edits.Wrap(next.span, next.before, next.after)
	}
	// The declarations go after the last item rather than at the end, where a comment may swallow them.
	w.edits.Insert(w.file.body.Kid(-1).Span.End+w.wrapperRest(), " "+declarations)
	return w.edits.Apply(w.content)
}

// wrapperRest measures the closing part of a macro that parse unwrapped from around the file's last item.
func (w *rewrite) wrapperRest() int {
	last, rest := w.file.body.Kid(-1).Span.End, 0
	comments := slices.DeleteFunc(slices.Clone(w.file.body.Children), func(n *node) bool { return n.Span.Start < last })
	for at := last; at < len(w.content); at++ {
		if len(comments) > 0 && comments[0].Span.Start == at {
			at, comments = comments[0].Span.End-1, comments[1:]
		} else if w.content[at] == '}' {
			rest = at + 1 - last
		}
	}
	return rest
}

// inside returns the span of a body between its braces, after any inner attributes.
func inside(body *node) source.Span {
	span := source.Span{Start: body.Span.Start + 1, End: body.Span.End - 1}
	for _, kid := range body.Children {
		if kid.Is("inner_attribute_item") || kid.IsComment() && kid.Get("inner") != nil {
			span.Start = kid.Span.End
		}
	}
	return span
}

// Gut implements source.Rewriter, for a const fn that constants need, a procedural macro or an opaque result.
func (Language) Gut(tree *source.Tree, path string, content []byte, function source.Function, which source.Value) ([]byte, string, bool) {
	module, err := moduleWith(tree, path, content)
	if err != nil {
		return nil, "", false
	}
	w := newRewrite(module, content)
	n := w.functions[function.Span.Start]
	if n == nil {
		return nil, "", false
	}
	s := signatureOf(module, n)
	wrong := s.identity()
	if which != source.Identity {
		wrong = s.wrong(which == source.High, manner{guess: true, constant: hasModifier(n, "const")})
	}
	if !wrong.ok() {
		return nil, "", false
	}
	body := inside(s.body())
	w.touch(n)
	w.edits.Replace(body, w.placed(n, wrong.code)+strings.Repeat("\n", bytes.Count(content[body.Start:body.End], []byte("\n"))))
	gutted, err := w.apply("#[allow(unused, unreachable_pub)] mod " + w.runtime + " { pub extern crate std; pub fn number<T>(huge: T, _: T) -> T { huge } }")
	return gutted, wrong.words, err == nil
}
