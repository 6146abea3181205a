package plan

import (
	"context"
	"maps"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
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
	if t.rewritten != nil {
		return Rewrite{Files: map[string][]byte{t.Document.Path: t.rewritten}}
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

// withOldBody returns a function's file with the base's version of the function in it, or nil for a new function.
func (p *Plan) withOldBody(d catalog.Definition) []byte {
	before := p.Before[d.Document.Path]
	if before == nil {
		return nil
	}
	// Of namesakes, it is the one in the same position among those that were edited.
	edited := func(own, other *catalog.Document) []source.Function {
		return list.Filter(own.Functions, func(f source.Function) bool {
			return f.Qualified == d.Function.Qualified &&
				!slices.ContainsFunc(other.Functions, func(g source.Function) bool { return g.Qualified == f.Qualified && g.Digest == f.Digest })
		})
	}
	old, current := edited(before, d.Document), edited(d.Document, before)
	i := slices.IndexFunc(current, func(f source.Function) bool { return f.Span == d.Function.Span })
	if len(old) != len(current) || i < 0 {
		return nil
	}
	content, span := d.Document.Content, d.Function.Span
	spliced := slices.Concat(content[:span.Start], before.Content[old[i].Span.Start:old[i].Span.End], content[span.End:])
	if refitter, ok := d.Document.Language.(source.Refitter); ok {
		return refitter.Refit(p.Catalog.Tree, d.Document.Path, spliced, before.Content)
	}
	return spliced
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
