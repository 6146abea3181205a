// Package scope finds what a probe is about: the functions and tests that differ from the base.
package scope

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/langs"
	"gutcheck/langs/catalog"
	"gutcheck/langs/unchecked"
)

// Change is what differs from the base.
type Change struct {
	*Inputs
	Documents []*catalog.Document
	Functions []catalog.Definition
	Tests     []catalog.Written
	// Before holds the base's version of each changed file that it had.
	Before   map[string]*catalog.Document
	Warnings []string
	// Unread lists the changed files that are past a limit, and Unchecked those in another language or a nested repository.
	Unread, Unchecked []string

	// onlyTests, if not nil, holds the texts of which a test file's path must contain one.
	onlyTests []string
}

// Find compares the working tree with the base.
func Find(ctx context.Context, in *Inputs) (*Change, error) {
	s := &Change{Inputs: in, Before: map[string]*catalog.Document{}}
	var err error
	switch {
	case in.Focus.File != "":
		err = s.focus(ctx)
	case in.Audit != "":
		err = s.audit()
	case in.Base == "":
		s.load(slices.Concat(in.Catalog.Files(source.Production), in.Catalog.Files(source.TestCode)))
		s.compare()
	default:
		err = s.diff(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s, s.keepFiles()
}

func (s *Change) diff(ctx context.Context) error {
	paths, err := s.ChangedPaths()
	if err != nil {
		return err
	}
	for _, path := range unchecked.Files(ctx, s.Repo, s.Base, paths) {
		if s.Probes(path) {
			s.Unchecked = append(s.Unchecked, s.Shown(path))
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		_, role := langs.For(path)
		return role != source.Production && role != source.TestCode
	})
	if paths, err = s.loadBefore(ctx, paths); err != nil {
		return err
	}
	s.load(paths)
	s.compare()
	return nil
}

// loadBefore reads the base's version of the files, and returns those of them that really differ.
func (s *Change) loadBefore(ctx context.Context, paths []string) ([]string, error) {
	contents, err := s.Repo.Contents(ctx, s.Base, paths)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		old, existed := contents[path]
		return existed && s.Catalog.Tree.Has(path) && bytes.Equal(old, s.Catalog.Tree.Read(path))
	})
	documents := make([]*catalog.Document, len(paths))
	catalog.Each(paths, func(i int, path string) {
		if old, existed := contents[path]; existed {
			documents[i], _ = s.Catalog.Parse(path, old) // if it cannot be read, all of the new version counts as changed
		}
	})
	for _, document := range documents {
		if document != nil {
			s.Before[document.Path] = document
		}
	}
	return paths, nil
}

func (s *Change) load(paths []string) {
	paths = slices.DeleteFunc(slices.Sorted(slices.Values(paths)), func(path string) bool {
		return !s.Probes(path)
	})
	catalog.Each(paths, func(_ int, path string) { s.Catalog.Document(path) })
	for _, path := range paths {
		if document, err := s.Catalog.Load(path); err != nil {
			s.Warnings = append(s.Warnings, err.Error()+"; split it, or exclude it in gutcheck.toml")
			s.Unread = append(s.Unread, s.Shown(path))
		} else if document != nil {
			s.Documents = append(s.Documents, document)
			if document.Role == source.Production && document.Damaged && len(document.Functions) == 0 {
				s.Warnings = append(s.Warnings, path+" does not parse, and no function was found in it")
			}
		}
	}
}

// TestFiles lists the changed files that hold changed tests, or may if they could be read.
func (s *Change) TestFiles() []string {
	var files []string
	for _, written := range s.Tests {
		files = append(files, written.Document.Path)
	}
	for _, document := range s.Documents {
		if document.Role == source.TestCode && document.Damaged {
			files = append(files, document.Path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// RemovesCode reports whether a file, or a function's name, is gone since the base.
func (s *Change) RemovesCode() bool {
	for path, old := range s.Before {
		i := slices.IndexFunc(s.Documents, func(d *catalog.Document) bool { return d.Path == path })
		if i < 0 || slices.ContainsFunc(old.Functions, func(f source.Function) bool {
			return !slices.ContainsFunc(s.Documents[i].Functions, func(g source.Function) bool { return g.Qualified == f.Qualified })
		}) {
			return true
		}
	}
	return false
}

// Revision is the same wherever the same change is checked out.
func (s *Change) Revision() string {
	parts := []string{s.Base}
	for _, document := range s.Documents {
		parts = append(parts, document.Path, strings.ReplaceAll(string(document.Content), "\r\n", "\n"))
	}
	return text.Hash(parts...)
}

// IsChanged reports whether a test is new or edited.
func (s *Change) IsChanged(written catalog.Written) bool {
	return written.Test != nil && slices.Contains(s.Tests, written)
}

// IsNew reports whether there is a base, at which a test's file had no test of its name.
func (s *Change) IsNew(written catalog.Written) bool {
	before := s.Before[written.Document.Path]
	if before == nil {
		return s.Base != ""
	}
	return !slices.ContainsFunc(before.Tests, func(old source.Test) bool {
		return old.Name == written.Test.Name && slices.Equal(old.Suite, written.Test.Suite)
	})
}

// IsChangedFile reports whether a file is one of TestFiles.
func (s *Change) IsChangedFile(file string) bool { return slices.Contains(s.TestFiles(), file) }

// LeavesOut reports whether Files keeps a test file from being run.
func (s *Change) LeavesOut(file string) bool {
	return s.onlyTests != nil && !containsAny(file, s.onlyTests)
}
