package probe

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs"
)

// sign is how strongly a test file suggests that it reaches a function. The strongest are traced first.
type sign int

const (
	namesIt sign = iota
	loadsItsFile
	mayReachUnseen
	noSign
)

// candidates walks the test files that might reach one function, best first. It reads a file only on getting to it.
type candidates struct {
	sign sign
	// files are all test files of its language, nearest first, and next the position among them.
	files []string
	next  int
	// near are the units found so far that name the function or load its file.
	near []unit
}

// widen hands out up to count more units that might reach the target and have not been traced.
func (x *experiment) widen(ctx context.Context, t *target, count int) ([]unit, error) {
	if t.pending == nil {
		t.pending = &candidates{files: x.nearestFirst(t.Document.Path)}
	}
	weakest := mayReachUnseen
	if x.options.AllTests {
		weakest = noSign
	}
	var units []unit
	for c := t.pending; len(units) < count && c.sign <= weakest; {
		if c.next == len(c.files) {
			if len(units) > 0 {
				break // these may prove it, before the imports of every other file are read
			}
			c.sign, c.next = c.sign+1, 0
			continue
		}
		file := c.files[c.next]
		if c.next++; !x.shows(c.sign, file, t) {
			continue
		}
		found, err := x.candidateUnit(ctx, t, file)
		if err != nil {
			return nil, err
		}
		if found.project == nil {
			continue
		}
		if c.sign <= loadsItsFile && !slices.Contains(c.near, found) {
			c.near = append(c.near, found)
		}
		if x.traced[found] == nil {
			units = append(units, found)
		}
	}
	return units, nil
}

func (x *experiment) candidateUnit(ctx context.Context, t *target, file string) (unit, error) {
	if x.scope.onlyTests != nil && !containsAny(file, x.scope.onlyTests) {
		t.hinder(ReasonNotProbed, "--files leaves out "+x.shown(file)+", which may test it.")
		return unit{}, nil
	}
	found, obstacle, err := x.unitOf(ctx, file)
	if obstacle != nil && t.pending.sign <= loadsItsFile {
		if document := x.catalog.Document(file); document != nil && len(document.Tests) > 0 {
			t.hinder(ReasonNoRunner, x.shown(file)+" may test it, but cannot be run: "+x.shownText(obstacle.Error()))
		}
	}
	return found, err
}

func (r *record) hinder(reason Reason, detail string) {
	if r.obstacle == "" {
		r.obstacle, r.obstacleDetail = reason, detail
	}
}

func (x *experiment) shows(wanted sign, file string, t *target) bool {
	switch wanted {
	case namesIt:
		return x.names(file, t) && (x.catalog.LoadsFile(file, t.Document.Path) || x.loadsOf(file).open)
	case loadsItsFile:
		// An import of a deleted file leads nowhere, so its name must do.
		return x.loadsOf(file).targetFiles[t.Document.Path] ||
			(!x.catalog.Tree.Has(t.Document.Path) && x.catalog.Mentions(file, strings.TrimSuffix(path.Base(t.Document.Path), path.Ext(t.Document.Path))))
	case mayReachUnseen:
		return x.loadsOf(file).open || x.names(file, t)
	}
	return true
}

func (x *experiment) names(file string, t *target) bool {
	return stem(file) == stem(t.Document.Path) ||
		slices.ContainsFunc(append([]string{t.Function.Name}, t.Function.CalledAs...), func(name string) bool { return x.catalog.Mentions(file, name) })
}

// loads is what a test file loads, cut down to the files that hold targets.
type loads struct {
	targetFiles map[string]bool
	open        bool
}

func (x *experiment) loadsOf(file string) loads {
	known, ok := x.loads[file]
	if !ok {
		files, open := x.catalog.Loads(file)
		known = loads{map[string]bool{}, open}
		for _, t := range x.plan.targets {
			if files[t.Document.Path] {
				known.targetFiles[t.Document.Path] = true
			}
		}
		x.loads[file] = known
	}
	return known
}

// nearestFirst lists the test files that can run the code of a source file.
func (x *experiment) nearestFirst(sourceFile string) []string {
	if known, ok := x.nearest[sourceFile]; ok {
		return known
	}
	language, _ := langs.For(sourceFile)
	speakers := filter(x.projects, func(p *project) bool { return p.speaks(sourceFile) })
	files := filter(x.catalog.Files(source.TestCode), func(file string) bool {
		other, _ := langs.For(file)
		return other == language || slices.ContainsFunc(speakers, func(p *project) bool { return p.covers(file) })
	})
	for _, p := range speakers {
		files = append(files, filter(p.testFiles, func(file string) bool { return x.catalog.Tree.Has(file) && !x.excluded(file) })...)
	}
	nearness := map[string]int{}
	for _, file := range files {
		nearness[file] = nearnessOf(file, sourceFile)
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(nearness[b]-nearness[a], strings.Compare(a, b)) })
	x.nearest[sourceFile] = slices.Compact(files)
	return x.nearest[sourceFile]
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
	if strings.Contains(squeezed(testFile), stem(sourceFile)) || (len(stem(testFile)) > 2 && strings.Contains(stem(sourceFile), stem(testFile))) {
		nearness++
	}
	return nearness
}

var testWords = strings.NewReplacer("tests", "", "test", "", "spec", "")

// stem is a file's name without what marks it as a test.
func stem(file string) string {
	return testWords.Replace(squeezed(strings.TrimSuffix(path.Base(file), path.Ext(file))))
}
