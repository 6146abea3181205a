package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
)

// A project is given up once this many of its files have failed to load, or fewer from more than one folder.
const enoughBroken, enoughBrokenApart = 8, 3

var errorLine = regexp.MustCompile(`(?im)^.*(error|exception|cannot|could not|failed).*$`)

// cause is why a file did not load, in words that do not name it.
func (f *File) cause() string {
	text := f.Broken
	if lines := errorLine.FindAllString(text, -1); lines != nil {
		text = strings.Join(lines, "\n")
	}
	words := list.Filter(strings.Fields(text), func(word string) bool { return !strings.Contains(word, path.Base(f.File)) })
	return strings.Join(words, " ")
}

// loadFailure returns the first file of a project in which no test seems able to load, so that no more are tried.
// All that have run failed for one cause, and not only changed ones.
func (l *Log) loadFailure(project int) *File {
	if slices.ContainsFunc(l.tests, func(t *Test) bool { return t.File.Project == project }) {
		return nil
	}
	return list.Remembered(&l.searches.loadFailures, project, func() *File {
		files := list.Filter(l.Files(), func(f *File) bool { return f.Project == project && (f.Broken != "" || len(f.skips) > 0) })
		folders := list.Distinct(list.Map(files, func(f *File) string { return path.Dir(f.File) }))
		if len(files) < enoughBroken && (len(files) < enoughBrokenApart || len(folders) == 1) ||
			list.Every(files, func(f *File) bool { return l.Plan.IsChangedFile(f.File) }) {
			return nil
		}
		if cause := files[0].cause(); !list.Every(files, func(f *File) bool { return f.Broken != "" && f.cause() == cause }) {
			return nil
		}
		return files[0]
	})
}

// awaitsAnother reports whether a file that did not load can leave its second try to one with the same cause.
func (l *Log) awaitsAnother(f *File) bool {
	if f.Broken == "" || len(f.Refused) > 0 || slices.ContainsFunc(l.tests, func(t *Test) bool { return t.File.Project == f.Project }) {
		return false
	}
	files, cause := l.Files(), f.cause()
	return files[slices.IndexFunc(files, func(other *File) bool {
		return other.Project == f.Project && other.Broken != "" && other.cause() == cause
	})] != f
}
