package coverage

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
)

// Locator finds the repository's files in a report, which may have been written in another folder or on another machine.
type Locator struct {
	Tree *source.Tree
	// Root is the absolute path of the tree that the tool saw, if that is known to be a copy.
	Root string
	// Dirs are the folders of the tree that a relative path may start from, the likeliest first.
	Dirs []string
}

// match is a guess that a report's path means a file, once a leading part of it is cut off.
type match struct{ file, cut string }

var (
	absolute   = regexp.MustCompile(`^(/|[A-Za-z]:/)`)
	dependency = regexp.MustCompile(`(^|/)(node_modules|\.build/checkouts|SourcePackages|\.cargo/(registry|git)|pkg/mod|rustc)/`)
)

// Files returns the report's files by their paths in the tree, and the paths that fit several files equally well.
func (l Locator) Files(report *Report) (files map[string]*File, ambiguous []string) {
	matches, cuts := map[string]match{}, map[string]bool{}
	for _, written := range slices.Sorted(maps.Keys(report.Files)) {
		switch found := l.find(written, report.Roots); len(found) {
		case 0:
		case 1:
			matches[written], cuts[found[0].cut] = found[0], true
		default:
			ambiguous = append(ambiguous, written)
		}
	}
	files = map[string]*File{}
	for written, found := range matches {
		// If /ci/ stands for the root, /ci/old/index.js is a file that is gone, and not index.js.
		if hasShorter(cuts, found.cut) {
			continue
		}
		if files[found.file] == nil {
			files[found.file] = NewFile()
		}
		files[found.file].Merge(report.Files[written])
	}
	return files, ambiguous
}

func hasShorter(cuts map[string]bool, cut string) bool {
	for other := range cuts {
		if other != cut && strings.HasPrefix(cut, other) && absolute.MatchString(other) == absolute.MatchString(cut) {
			return true
		}
	}
	return false
}

func normal(written string) string {
	if strings.HasPrefix(written, "file://") {
		written = pathOfURL(written)
	}
	return path.Clean(strings.ReplaceAll(written, `\`, "/"))
}

func (l Locator) find(written string, roots []string) []match {
	name := normal(written)
	if absolute.MatchString(name) {
		return l.findWhole(name)
	}
	for _, module := range gobuild.Modules(l.Tree) {
		if rest, ok := strings.CutPrefix(name, module.Path+"/"); ok && l.Tree.Has(path.Join(module.Dir, rest)) {
			return []match{{file: path.Join(module.Dir, rest)}}
		}
	}
	var found []match
	for _, root := range roots {
		for _, each := range l.findWhole(path.Join(normal(root), name)) {
			if strings.HasSuffix("/"+each.file, "/"+name) && !slices.Contains(found, match{file: each.file}) {
				found = append(found, match{file: each.file})
			}
		}
	}
	if found != nil {
		return found
	}
	return l.findWhole(name)
}

// findWhole tries the longest end of a path first, from each likely folder and then from any.
func (l Locator) findWhole(name string) []match {
	if inside, ok := l.inside(name); ok && l.Tree.Has(inside) {
		return []match{{file: inside}}
	} else if ok && !strings.Contains(inside, "site-packages/") || dependency.MatchString(name) {
		return nil
	}
	namesakes := l.named(path.Base(name))
	for rest := name; rest != "" && len(namesakes) > 0; _, rest, _ = strings.Cut(rest, "/") {
		cut := strings.TrimSuffix(name, rest)
		for _, dir := range l.Dirs {
			if file := path.Join(dir, rest); l.Tree.Has(file) && !absolute.MatchString(rest) {
				return []match{{file, cut}}
			}
		}
		ending := slices.DeleteFunc(slices.Clone(namesakes), func(file string) bool {
			return !strings.HasSuffix(file, "/"+rest) && !l.declaresPackage(file, path.Dir(rest))
		})
		if len(ending) > 0 && (cut == "" || strings.Contains(rest, "/")) {
			return l.nearest(ending, cut)
		}
	}
	return nil
}

// inside makes an absolute path of this machine relative to the tree.
func (l Locator) inside(name string) (string, bool) {
	if !absolute.MatchString(name) {
		return "", false
	}
	resolved, _ := filepath.EvalSymlinks(name)
	for _, root := range []string{l.Root, l.Tree.Root} {
		for _, each := range []string{name, filepath.ToSlash(resolved)} {
			if rest, ok := strings.CutPrefix(each, filepath.ToSlash(root)+"/"); ok && root != "" {
				return rest, true
			}
		}
	}
	return "", false
}

func (l Locator) named(base string) []string {
	type byBaseKey struct{}
	return source.Cached(l.Tree, byBaseKey{}, func() map[string][]string {
		byBase := map[string][]string{}
		for _, file := range l.Tree.Paths {
			byBase[path.Base(file)] = append(byBase[path.Base(file)], file)
		}
		return byBase
	})[base]
}

var packageClause = regexp.MustCompile(`(?m)^\x{FEFF}?package\s+([\w.]+)`)

// declaresPackage serves JaCoCo, which names a file by its package, while Kotlin's folders need not follow that.
func (l Locator) declaresPackage(file, dir string) bool {
	if extension := path.Ext(file); extension != ".kt" && extension != ".java" {
		return false
	}
	clause := packageClause.FindSubmatch(l.Tree.Read(file))
	return clause != nil && strings.ReplaceAll(string(clause[1]), ".", "/") == dir
}

// nearest keeps the files below the likeliest folder that has any.
func (l Locator) nearest(files []string, cut string) (found []match) {
	for _, dir := range l.Dirs {
		for _, file := range files {
			if source.Within(file, dir) {
				found = append(found, match{file, cut})
			}
		}
		if found != nil {
			break
		}
	}
	return found
}
