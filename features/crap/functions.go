package crap

import (
	"context"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs"
	"gutcheck/langs/catalog"
)

// sourceFile is a production file, and those of its functions that are to be scored.
type sourceFile struct {
	*source.File
	content []byte
	scored  []*source.Function
}

func isProduction(path string) bool {
	_, role := langs.For(path)
	return role == source.Production || langs.IsSwiftSource(path)
}

func (m *measurement) isScored(path string) bool {
	return isProduction(path) && !m.catalog.Excluded(path) &&
		slices.ContainsFunc(m.within, func(dir string) bool { return source.Within(path, dir) })
}

// sourceFiles returns the files that have functions to score, in order of path.
func (m *measurement) sourceFiles(ctx context.Context) ([]*sourceFile, error) {
	paths, before, err := m.changes(ctx)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !m.isScored(path) || !m.catalog.Tree.Has(path) })
	files, failures := make([]*sourceFile, len(paths)), make([]error, len(paths))
	catalog.Each(paths, func(i int, path string) { files[i], failures[i] = m.parse(path, m.catalog.Tree.Read(path)) })
	for _, failure := range failures {
		if failure != nil {
			m.warn("%v", failure)
		}
	}
	files = slices.DeleteFunc(files, func(file *sourceFile) bool { return file == nil })
	keepChanged(files, before)
	for _, file := range files {
		if file.Damaged {
			m.warn("part of %s could not be parsed, so its functions or their complexity may be incomplete", m.shown(file.Path))
		}
	}
	return slices.DeleteFunc(files, func(file *sourceFile) bool { return len(file.scored) == 0 }), nil
}

// changes lists the paths to read, and the base's version of those that it had.
func (m *measurement) changes(ctx context.Context) (paths []string, before []*sourceFile, err error) {
	if m.options.Since == "" {
		return slices.Clone(m.catalog.Tree.Paths), nil, nil
	}
	base, err := m.repo.MergeBase(ctx, m.options.Since)
	if err != nil {
		return nil, nil, err
	}
	if paths, err = m.repo.Changed(ctx, base); err != nil {
		return nil, nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isProduction(path) })
	contents, err := m.repo.Contents(ctx, base, paths)
	for path, content := range contents {
		if old, _ := m.parse(path, content); old != nil { // if it cannot be read, all of the new version counts as changed
			before = append(before, old)
		}
	}
	return paths, before, err
}

// parse returns nil for a file that turns out to be generated, or test code.
func (m *measurement) parse(path string, content []byte) (*sourceFile, error) {
	file := &sourceFile{content: content}
	if langs.IsSwiftSource(path) {
		var err error
		if file.File, err = langs.ParseSwift(path, content); err != nil {
			return nil, err
		}
	} else if document, err := m.catalog.Parse(path, content); document == nil {
		return nil, err
	} else {
		file.File = document.File
	}
	for i := range file.Functions {
		file.scored = append(file.scored, &file.Functions[i])
	}
	return file, nil
}

// keepChanged drops the functions that have an equal at the base, in their own file or, if moved, in another.
// Each old function accounts for one of today's, so a copy is new.
func keepChanged(files, before []*sourceFile) {
	type code struct{ name, digest string }
	places := map[code][]string{}
	for _, old := range before {
		for _, function := range old.Functions {
			key := code{function.Name, function.Digest}
			places[key] = append(places[key], old.Path)
		}
	}
	for _, anywhere := range []bool{false, true} {
		for _, file := range files {
			file.scored = slices.DeleteFunc(file.scored, func(function *source.Function) bool {
				key := code{function.Name, function.Digest}
				i := slices.IndexFunc(places[key], func(path string) bool { return anywhere || path == file.Path })
				if i >= 0 {
					places[key] = slices.Delete(places[key], i, i+1)
				}
				return i >= 0
			})
		}
	}
}
