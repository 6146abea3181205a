// Package catalog answers questions about a repository's source, reading each file only when it is needed.
// It is safe for concurrent use.
package catalog

import (
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs"
)

// largestSource is far above any file that a person maintains.
const largestSource = 8 << 20

// headSize is enough to hold the comment that marks a file as generated.
const headSize = 4 << 10

// Catalog is the source of one tree.
type Catalog struct {
	Tree *source.Tree
	// Excluded reports whether the user's settings leave a file out.
	Excluded func(path string) bool
}

// Document is one version of one source file.
type Document struct {
	*source.File
	Language source.Language
	Content  []byte
}

// Parse reads a version of a file. It returns nil for a file that is neither production nor test code.
func (c *Catalog) Parse(path string, content []byte) (*Document, error) {
	language, role := langs.For(path)
	if role != source.Production && role != source.TestCode {
		return nil, nil
	}
	if len(content) > largestSource {
		if head, err := language.Parse(c.Tree, path, content[:headSize]); err == nil && head.Role == source.Ignored {
			return nil, nil
		}
		return nil, fmt.Errorf("%s was not read: it is over %d MiB", path, largestSource>>20)
	}
	file, err := language.Parse(c.Tree, path, content)
	if err != nil {
		return nil, fmt.Errorf("%s was not read: %w", path, err)
	}
	if file.Role == source.Ignored {
		return nil, nil
	}
	if file.Role == source.TestCode {
		file.Functions = nil
	}
	file.Path = path
	return &Document{file, language, content}, nil
}

type documentKey string

// Load is Parse for today's version of a file, done once.
func (c *Catalog) Load(path string) (*Document, error) {
	return source.Cached(c.Tree, documentKey(path), func() func() (*Document, error) {
		var document *Document
		var err error
		if c.Tree.Has(path) {
			document, err = c.Parse(path, c.Tree.Read(path))
		}
		return func() (*Document, error) { return document, err }
	})()
}

// Document is Load for a caller that can do without the file.
func (c *Catalog) Document(path string) *Document {
	document, _ := c.Load(path)
	return document
}

// Reading says what a test of a document does.
func (c *Catalog) Reading(document *Document, test *source.Test) steps.Reading {
	type readingKey struct{ test *source.Test }
	return source.Cached(c.Tree, readingKey{test}, func() steps.Reading { return steps.Read(test.Body, document.Helpers) })
}

// Files lists the files that have a role, in any language, less the excluded ones.
func (c *Catalog) Files(role source.Role) []string {
	type filesKey struct{}
	return source.Cached(c.Tree, filesKey{}, func() map[source.Role][]string {
		roles := make([]source.Role, len(c.Tree.Paths))
		Each(c.Tree.Paths, func(i int, path string) {
			if _, roles[i] = langs.For(path); roles[i] != source.Foreign && c.Excluded(path) {
				roles[i] = source.Foreign
			}
		})
		byRole := map[source.Role][]string{}
		for i, role := range roles {
			if role != source.Foreign {
				byRole[role] = append(byRole[role], c.Tree.Paths[i])
			}
		}
		return byRole
	})[role]
}

// Each calls visit for every item, on all cores.
func Each[T any](items []T, visit func(index int, item T)) {
	var group errgroup.Group
	workers := min(runtime.NumCPU(), len(items))
	for worker := range workers {
		group.Go(func() error {
			for i := worker; i < len(items); i += workers {
				visit(i, items[i])
			}
			return nil
		})
	}
	_ = group.Wait()
}
