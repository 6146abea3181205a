package scope

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

func (s *Change) named(file string) (*catalog.Document, error) {
	path := s.given(file)
	if !s.Catalog.Tree.Has(path) {
		return nil, fmt.Errorf("%s is not a file of this repository: give its path from the probed folder", file)
	}
	document, err := s.Catalog.Load(path)
	if err == nil && document == nil {
		err = fmt.Errorf("%s is not source or test code in a language that gutcheck reads, or is generated or vendored", file)
	}
	s.Documents = append(s.Documents, document)
	return document, err
}

func (s *Change) audit() error {
	if _, err := s.named(s.Audit); err != nil {
		return err
	}
	s.compare()
	s.Tests = nil
	return nil
}

func (s *Change) focus(ctx context.Context) error {
	at := s.Focus
	document, err := s.named(at.File)
	if err != nil {
		return err
	}
	if s.Base != "" {
		if _, err := s.loadBefore(ctx, []string{document.Path}); err != nil {
			return err
		}
	}
	for i, test := range document.Tests {
		if test.Line <= at.Line && at.Line <= test.EndLine {
			s.Tests = []catalog.Written{{Document: document, Test: &document.Tests[i]}}
		}
	}
	if found := document.FunctionAt(at.Line); found.Function != nil && (s.Tests == nil || found.Function.Line == at.Line) {
		s.Functions, s.Tests = []catalog.Definition{found}, nil
	}
	if s.Tests != nil && s.Base != "" {
		return s.diffFor(ctx, s.Tests[0])
	}
	if s.Tests == nil && s.Functions == nil {
		return fmt.Errorf("no function or test stands at %s:%d: give a line inside one", at.File, at.Line)
	}
	return nil
}

// diffFor gives a test in focus the whole change, since it may pin any part of that.
func (s *Change) diffFor(ctx context.Context, test catalog.Written) error {
	s.Documents, s.Tests = nil, nil
	err := s.diff(ctx)
	if s.Tests = []catalog.Written{test}; !slices.Contains(s.Documents, test.Document) {
		s.Documents, s.Before[test.Document.Path] = append(s.Documents, test.Document), test.Document
	}
	return err
}

// keepFiles applies Options.Files. A text that names test files narrows the tests, and any other the functions.
func (s *Change) keepFiles() error {
	var onlySource []string
	for _, text := range s.Files {
		text = strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "./")
		contains := func(path string) bool { return strings.Contains(path, text) }
		isTest := slices.ContainsFunc(s.Catalog.Files(source.TestCode), contains)
		if isTest {
			s.onlyTests = append(s.onlyTests, text)
		}
		if slices.ContainsFunc(s.Catalog.Files(source.Production), contains) {
			onlySource = append(onlySource, text)
		} else if !isTest {
			return fmt.Errorf("--files: no source or test file has %q in its path; give parts of paths, separated by commas", text)
		}
	}
	if onlySource != nil {
		s.Functions = slices.DeleteFunc(s.Functions, func(d catalog.Definition) bool { return !containsAny(d.Document.Path, onlySource) })
	}
	if s.Files != nil {
		s.Tests = slices.DeleteFunc(s.Tests, func(w catalog.Written) bool {
			return !containsAny(w.Document.Path, slices.Concat(s.onlyTests, onlySource))
		})
	}
	return nil
}

func containsAny(path string, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(path, text) })
}
