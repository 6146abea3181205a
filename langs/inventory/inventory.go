// Package inventory compares the tests and functions of edited files with what they were.
// It reads only the files that differ, so its cost does not grow with the repository.
package inventory

import (
	"bytes"
	"context"
	"slices"

	"gutcheck/internal/git"
	"gutcheck/internal/source"
	"gutcheck/langs"
)

// Edit is one file's content before and after. Nil stands for no file.
type Edit struct {
	Path          string
	Before, After []byte
}

// Differs ignores line ends, which git may convert on checkout.
func (e Edit) Differs() bool {
	plain := func(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }
	return !bytes.Equal(plain(e.Before), plain(e.After))
}

// IsCode reports whether a path names source or test code of a language that gutcheck reads.
func IsCode(path string) bool {
	_, role := langs.For(path)
	return role == source.Production || role == source.TestCode
}

// Edits pairs the given files at a commit with the working tree's.
func Edits(ctx context.Context, repo git.Repo, commit string, paths []string) ([]Edit, error) {
	before, err := repo.Contents(ctx, commit, paths)
	if err != nil {
		return nil, err
	}
	tree := source.NewTree(repo.Root, paths)
	var edits []Edit
	for _, path := range tree.Paths {
		edits = append(edits, Edit{path, before[path], tree.Read(path)})
	}
	return edits, nil
}

// Comparison holds some files as they were and as they are.
type Comparison struct{ Before, After Files }

// Files are parsed files by path.
type Files map[string]*source.File

// Compare parses both sides of each edit. A file that cannot be parsed on either side is left out of both.
func Compare(tree *source.Tree, edits []Edit) Comparison {
	c := Comparison{Files{}, Files{}}
	for _, edit := range edits {
		if !IsCode(edit.Path) {
			continue
		}
		language, _ := langs.For(edit.Path)
		before, beforeErr := language.Parse(tree, edit.Path, edit.Before)
		after, afterErr := language.Parse(tree, edit.Path, edit.After)
		if beforeErr == nil && afterErr == nil {
			c.Before[edit.Path], c.After[edit.Path] = before, after
		}
	}
	return c
}

// Since compares the working tree's code with a commit's.
func Since(ctx context.Context, repo git.Repo, commit string) (Comparison, error) {
	changed, err := repo.Changed(ctx, commit)
	if err != nil {
		return Comparison{}, err
	}
	edits, err := Edits(ctx, repo, commit, slices.DeleteFunc(changed, func(path string) bool { return !IsCode(path) }))
	if err != nil {
		return Comparison{}, err
	}
	paths, err := repo.Files(ctx)
	return Compare(source.NewTree(repo.Root, paths), edits), err
}

// FunctionChanged reports whether the innermost function at a line is new in its file, or its code differs.
// For a line in no function, any edit of the file counts.
func (c Comparison) FunctionChanged(path string, line int) bool {
	after, edited := c.After[path]
	if !edited {
		return false
	}
	for _, now := range slices.Backward(after.Functions) {
		if now.Line <= line && line <= now.EndLine {
			return !slices.ContainsFunc(c.Before[path].Functions, func(old source.Function) bool {
				return old.Qualified == now.Qualified && old.Digest == now.Digest
			})
		}
	}
	return true
}
