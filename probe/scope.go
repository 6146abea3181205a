package probe

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/unchecked"
	"gutcheck/langs"
	"gutcheck/langs/catalog"
)

// scope is what changed.
type scope struct {
	documents []*catalog.Document
	functions []catalog.Definition
	tests     []catalog.Written
	// before holds the base's version of each changed file that it had.
	before map[string]*catalog.Document
	// onlyTests, if not nil, holds the texts of which a test file's path must contain one.
	onlyTests []string
	warnings  []string
	// unread lists the changed files that are past a limit.
	unread []string
	// unchecked lists those in another language, or in a nested repository.
	unchecked []string
}

func findScope(ctx context.Context, in *inputs) (*scope, error) {
	s := &scope{before: map[string]*catalog.Document{}}
	var err error
	switch {
	case in.options.Focus.File != "":
		err = s.focus(ctx, in)
	case in.options.Audit != "":
		err = s.audit(in)
	case in.base == "":
		s.load(in, slices.Concat(in.catalog.Files(source.Production), in.catalog.Files(source.TestCode)))
		s.compare()
	default:
		err = s.diff(ctx, in)
	}
	if err != nil {
		return nil, err
	}
	return s, s.keepFiles(in)
}

func (s *scope) diff(ctx context.Context, in *inputs) error {
	paths, err := in.changedPaths()
	if err != nil {
		return err
	}
	for _, path := range unchecked.Files(ctx, in.repo, in.base, paths) {
		if source.Within(path, in.repo.Prefix) && !in.excluded(path) {
			s.unchecked = append(s.unchecked, in.shown(path))
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		_, role := langs.For(path)
		return role != source.Production && role != source.TestCode
	})
	if paths, err = s.loadBefore(ctx, in, paths); err != nil {
		return err
	}
	s.load(in, paths)
	s.compare()
	return nil
}

// loadBefore reads the base's version of the files, and returns those of them that really differ.
func (s *scope) loadBefore(ctx context.Context, in *inputs, paths []string) ([]string, error) {
	contents, err := in.repo.Contents(ctx, in.base, paths)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		old, existed := contents[path]
		return existed && in.catalog.Tree.Has(path) && bytes.Equal(old, in.catalog.Tree.Read(path))
	})
	documents := make([]*catalog.Document, len(paths))
	catalog.Each(paths, func(i int, path string) {
		if old, existed := contents[path]; existed {
			documents[i], _ = in.catalog.Parse(path, old) // if it cannot be read, all of the new version counts as changed
		}
	})
	for _, document := range documents {
		if document != nil {
			s.before[document.Path] = document
		}
	}
	return paths, nil
}

func (s *scope) load(in *inputs, paths []string) {
	paths = slices.DeleteFunc(slices.Sorted(slices.Values(paths)), func(path string) bool {
		return !source.Within(path, in.repo.Prefix) || in.excluded(path)
	})
	catalog.Each(paths, func(_ int, path string) { in.catalog.Document(path) })
	for _, path := range paths {
		if document, err := in.catalog.Load(path); err != nil {
			s.warnings = append(s.warnings, err.Error()+"; split it, or exclude it in gutcheck.toml")
			s.unread = append(s.unread, in.shown(path))
		} else if document != nil {
			s.documents = append(s.documents, document)
			if document.Role == source.Production && document.Damaged && len(document.Functions) == 0 {
				s.warnings = append(s.warnings, path+" does not parse, and no function was found in it")
			}
		}
	}
}

// compare keeps the functions and tests that have no equal at the base, in their own file or, if moved, in another.
func (s *scope) compare() {
	functions, tests := leftovers{}, leftovers{}
	for _, old := range s.before {
		for _, function := range old.Functions {
			functions.add(old.Path, function.Name+" "+function.Digest, function.Qualified)
		}
		for _, test := range old.Tests {
			tests.add(old.Path, fmt.Sprint(test.Digest, test.Disabled), test.Name)
		}
	}
	for _, document := range s.documents {
		for i := range document.Functions {
			s.functions = append(s.functions, catalog.Definition{Document: document, Function: &document.Functions[i]})
		}
		for i := range document.Tests {
			s.tests = append(s.tests, catalog.Written{Document: document, Test: &document.Tests[i]})
		}
	}
	for _, anywhere := range []bool{false, true} {
		// A function that stands where another body stood has changed, wherever its code came from.
		replaced := functions.places()
		s.functions = slices.DeleteFunc(s.functions, func(d catalog.Definition) bool {
			if anywhere && replaced[d.Document.Path+"\x00"+d.Function.Qualified] {
				return false
			}
			return functions.take(d.Document.Path, d.Function.Name+" "+d.Function.Digest, d.Function.Qualified, anywhere)
		})
		s.tests = slices.DeleteFunc(s.tests, func(w catalog.Written) bool {
			return tests.take(w.Document.Path, fmt.Sprint(w.Test.Digest, w.Test.Disabled), w.Test.Name, anywhere)
		})
	}
}

// leftovers holds the places of the base's definitions by their code. Each can account for one of today's,
// so a copy is new and a move is not.
type leftovers map[string][]string

func (l leftovers) add(path, code, name string) { l[code] = append(l[code], path+"\x00"+name) }

func (l leftovers) places() map[string]bool {
	all := map[string]bool{}
	for _, places := range l {
		for _, place := range places {
			all[place] = true
		}
	}
	return all
}

func (l leftovers) take(path, code, name string, anywhere bool) bool {
	i := slices.IndexFunc(l[code], func(place string) bool { return anywhere || place == path+"\x00"+name })
	if i >= 0 {
		l[code] = slices.Delete(l[code], i, i+1)
	}
	return i >= 0
}

func (s *scope) named(in *inputs, file string) (*catalog.Document, error) {
	path := in.given(file)
	if !in.catalog.Tree.Has(path) {
		return nil, fmt.Errorf("%s is not a file of this repository: give its path from the probed folder", file)
	}
	document, err := in.catalog.Load(path)
	if err == nil && document == nil {
		err = fmt.Errorf("%s is not source or test code in a language that gutcheck reads, or is generated or vendored", file)
	}
	s.documents = append(s.documents, document)
	return document, err
}

func (s *scope) audit(in *inputs) error {
	if _, err := s.named(in, in.options.Audit); err != nil {
		return err
	}
	s.compare()
	s.tests = nil
	return nil
}

func (s *scope) focus(ctx context.Context, in *inputs) error {
	at := in.options.Focus
	document, err := s.named(in, at.File)
	if err != nil {
		return err
	}
	if in.base != "" {
		if _, err := s.loadBefore(ctx, in, []string{document.Path}); err != nil {
			return err
		}
	}
	for i, test := range document.Tests {
		if test.Line <= at.Line && at.Line <= test.EndLine {
			s.tests = []catalog.Written{{Document: document, Test: &document.Tests[i]}}
		}
	}
	if found := document.FunctionAt(at.Line); found.Function != nil && (s.tests == nil || found.Function.Line == at.Line) {
		s.functions, s.tests = []catalog.Definition{found}, nil
	}
	if s.tests == nil && s.functions == nil {
		return fmt.Errorf("no function or test stands at %s:%d: give a line inside one", at.File, at.Line)
	}
	return nil
}

// keepFiles applies Options.Files. A text that names test files narrows the tests, and any other the functions.
func (s *scope) keepFiles(in *inputs) error {
	var onlySource []string
	for _, text := range in.options.Files {
		text = strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "./")
		contains := func(path string) bool { return strings.Contains(path, text) }
		isTest := slices.ContainsFunc(in.catalog.Files(source.TestCode), contains)
		if isTest {
			s.onlyTests = append(s.onlyTests, text)
		}
		if slices.ContainsFunc(in.catalog.Files(source.Production), contains) {
			onlySource = append(onlySource, text)
		} else if !isTest {
			return fmt.Errorf("--files: no source or test file has %q in its path; give parts of paths, separated by commas", text)
		}
	}
	if onlySource != nil {
		s.functions = slices.DeleteFunc(s.functions, func(d catalog.Definition) bool { return !containsAny(d.Document.Path, onlySource) })
	}
	if in.options.Files != nil {
		s.tests = slices.DeleteFunc(s.tests, func(w catalog.Written) bool {
			return !containsAny(w.Document.Path, slices.Concat(s.onlyTests, onlySource))
		})
	}
	return nil
}

func containsAny(path string, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(path, text) })
}

// testFiles lists the changed files that hold changed tests, or may if they could be read.
func (s *scope) testFiles() []string {
	var files []string
	for _, written := range s.tests {
		files = append(files, written.Document.Path)
	}
	for _, document := range s.documents {
		if document.Role == source.TestCode && document.Damaged {
			files = append(files, document.Path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// removesCode reports whether a file, or a function's name, is gone since the base.
func (s *scope) removesCode() bool {
	for path, old := range s.before {
		i := slices.IndexFunc(s.documents, func(d *catalog.Document) bool { return d.Path == path })
		if i < 0 || slices.ContainsFunc(old.Functions, func(f source.Function) bool {
			return !slices.ContainsFunc(s.documents[i].Functions, func(g source.Function) bool { return g.Qualified == f.Qualified })
		}) {
			return true
		}
	}
	return false
}

// revision is the same wherever the same change is checked out.
func (s *scope) revision(base string) string {
	parts := []string{base}
	for _, document := range s.documents {
		parts = append(parts, document.Path, strings.ReplaceAll(string(document.Content), "\r\n", "\n"))
	}
	return shortHash(parts...)
}
