package plan

import (
	"context"
	"maps"

	"gutcheck/internal/source"
)

// Rewrite is a mutant written into the source, for when no switch can give it.
type Rewrite struct {
	Files map[string][]byte
	// Text is a wrong value in short.
	Text string
}

// Rewrite returns the files of a mutant. They are nil if it cannot be written out.
func (p *Plan) Rewrite(mutant Mutant) Rewrite {
	t := p.Targets[mutant.Target]
	if t.rewrite != nil {
		return Rewrite{Files: t.rewrite()}
	}
	rewriter, ok := t.Document.Language.(source.Rewriter)
	if !ok || t.Role != Changed || t.Function.Doubt != "" {
		return Rewrite{}
	}
	return source.Cached(p.Catalog.Tree, mutant, func() Rewrite {
		gutted, text, ok := rewriter.Gut(p.Catalog.Tree, t.Document.Path, t.Document.Content, *t.Function, mutant.Value)
		if !ok {
			return Rewrite{}
		}
		return Rewrite{map[string][]byte{t.Document.Path: gutted}, text}
	})
}

// FilesAtStart returns the files that take the change back. Nil stands for a file that was not there.
func (p *Plan) FilesAtStart(ctx context.Context) (map[string][]byte, error) {
	paths, err := p.ChangedPaths()
	if err != nil {
		return nil, err
	}
	files, err := p.Repo.Contents(ctx, p.Base, paths)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if files[path] == nil && p.Catalog.Tree.Has(path) {
			files[path] = nil
		}
	}
	maps.Copy(files, p.Settings.Uncommitted)
	return files, nil
}
