package plan

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/langs"
	"gutcheck/langs/catalog"
)

// Sign is how strongly a test file suggests that it reaches a function. The strongest are run first.
type Sign int

// The signs.
const (
	NamesIt Sign = iota
	LoadsItsFile
	MayReachUnseen
	NoSign
)

// searches remembers what was read of the test files, since the same questions come again after every run.
type searches struct {
	nearest    map[string][]string
	walks      map[walkKey]*walk
	loads      map[string]loads
	importsNew map[string]bool
}

type walkKey struct {
	definition catalog.Definition
	sign       Sign
}

// walk holds the files found so far to show a sign, and how many were read for that.
type walk struct {
	found []string
	read  int
}

// loads is what a test file loads, cut down to the files that hold targets.
type loads struct {
	targetFiles map[string]bool
	count       int
	open        bool
}

// Signs lists those that are worth following.
func (p *Plan) Signs() []Sign {
	if p.Settings.AllTests {
		return []Sign{NamesIt, LoadsItsFile, MayReachUnseen, NoSign}
	}
	return []Sign{NamesIt, LoadsItsFile, MayReachUnseen}
}

// Candidates walks the test files that show a sign of reaching a function, nearest first, and reads each only on
// getting to it. listed gives the test files that a project's own runner names.
func (p *Plan) Candidates(d catalog.Definition, sign Sign, listed func(project int) []string) iter.Seq[string] {
	files := list.Remembered(&p.searches.nearest, d.Document.Path, func() []string { return p.nearestFirst(d.Document.Path, listed) })
	w := list.Remembered(&p.searches.walks, walkKey{d, sign}, func() *walk { return &walk{} })
	return func(yield func(string) bool) {
		for i := 0; ; i++ {
			for ; i == len(w.found) && w.read < len(files); w.read++ {
				if p.shows(sign, files[w.read], d) {
					w.found = append(w.found, files[w.read])
				}
			}
			if i == len(w.found) || !yield(w.found[i]) {
				return
			}
		}
	}
}

func (p *Plan) shows(wanted Sign, file string, d catalog.Definition) bool {
	home := d.Document.Path
	switch wanted {
	case NamesIt:
		return p.Names(file, d) && (p.Catalog.LoadsFile(file, home) || p.loadsOf(file).open && !p.areApart(file, home))
	case LoadsItsFile:
		// An import of a deleted file leads nowhere, so its name must do.
		return p.Loads(file, home) || (!p.Catalog.Tree.Has(home) && p.Catalog.Mentions(file, baseName(home)))
	case MayReachUnseen:
		return (p.loadsOf(file).open || p.mayUseAsGlobal(file, d)) && !p.areApart(file, home)
	}
	return true
}

// mayUseAsGlobal reports whether a test file that does not load a function may get it from a set-up file. The name of
// a method or an inner function alone, such as get or onClose, is in too many files to say so.
func (p *Plan) mayUseAsGlobal(file string, d catalog.Definition) bool {
	outer, _, isInner := strings.Cut(d.Function.Qualified, ".")
	mentionsOuter := func() bool {
		return p.Catalog.Mentions(file, outer) || p.Catalog.Mentions(file, strings.ToLower(outer))
	}
	return !p.Catalog.LinksAreExact(file) && p.Names(file, d) && (!isInner || IsNamedFor(file, d) || mentionsOuter())
}

// Names reports whether a test file names a function, or is named for its file.
func (p *Plan) Names(file string, d catalog.Definition) bool {
	return IsNamedFor(file, d) ||
		slices.ContainsFunc(append([]string{d.Function.Name}, d.Function.CalledAs...), func(name string) bool { return p.Catalog.Mentions(file, name) })
}

// IsNamedFor reports whether a test file has the name of a function's file.
func IsNamedFor(file string, d catalog.Definition) bool { return stem(file) == stem(d.Document.Path) }

// Loads reports whether a test file loads the file of a target.
func (p *Plan) Loads(file, targetFile string) bool { return p.loadsOf(file).targetFiles[targetFile] }

// CountLoaded counts the files of the project that a test file loads.
func (p *Plan) CountLoaded(file string) int { return p.loadsOf(file).count }

func (p *Plan) loadsOf(file string) loads {
	return list.Remembered(&p.searches.loads, file, func() loads {
		files, open := p.Catalog.Loads(file)
		known := loads{map[string]bool{}, len(files), open}
		for _, t := range p.Targets {
			if files[t.Document.Path] {
				known.targetFiles[t.Document.Path] = true
			}
		}
		return known
	})
}

// nearestFirst lists the test files that can run the code of a source file.
func (p *Plan) nearestFirst(sourceFile string, listed func(project int) []string) []string {
	language, _ := langs.For(sourceFile)
	speakers := list.Filter(p.Projects, func(project Project) bool { return project.speaks(sourceFile) })
	files := list.Filter(p.Catalog.Files(source.TestCode), func(file string) bool {
		other, _ := langs.For(file)
		return other == language || slices.ContainsFunc(speakers, func(project Project) bool { return project.Covers(file) })
	})
	for i, project := range p.Projects {
		if project.speaks(sourceFile) {
			files = append(files, list.Filter(listed(i), func(file string) bool { return p.Catalog.Tree.Has(file) && !p.Catalog.Excluded(file) })...)
		}
	}
	nearness := map[string]int{}
	for _, file := range files {
		nearness[file] = nearnessOf(file, sourceFile)
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(nearness[b]-nearness[a], strings.Compare(a, b)) })
	return slices.Compact(files)
}

func nearnessOf(testFile, sourceFile string) int {
	nearness := 0
	for dir := path.Dir(sourceFile); dir != "."; dir = path.Dir(dir) {
		if source.Within(testFile, dir) {
			nearness += 3
		}
	}
	if stem(testFile) == stem(sourceFile) {
		nearness++
	}
	if strings.Contains(text.Squeezed(testFile), stem(sourceFile)) || (len(stem(testFile)) > 2 && strings.Contains(stem(sourceFile), stem(testFile))) {
		nearness++
	}
	return nearness
}

var testWords = strings.NewReplacer("tests", "", "test", "", "spec", "")

// stem is a file's name without what marks it as a test.
func stem(file string) string { return testWords.Replace(text.Squeezed(baseName(file))) }

func baseName(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
