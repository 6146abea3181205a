package command

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs"
)

// written is a test of the tree.
type written struct {
	source.Test
	file    string
	pattern *regexp.Regexp
}

// index finds the tests that a report names. Reports seldom name a file, and every runner spells names its own way.
type index struct {
	// byName holds each test under its own name and under that with its suites.
	byName    map[string][]*written
	patterned []*written
}

type indexKey string

func indexOf(tree *source.Tree, dir string) *index {
	return source.Cached(tree, indexKey(dir), func() *index {
		x := &index{byName: map[string][]*written{}}
		for _, file := range tree.Under(dir) {
			language, role := langs.For(file)
			if role != source.TestCode && (role != source.Production || !bytes.Contains(tree.Read(file), []byte("test]"))) {
				continue
			}
			if parsed, err := language.Parse(tree, file, tree.Read(file)); err == nil {
				for _, test := range parsed.Tests {
					x.add(&written{Test: test, file: file})
				}
			}
		}
		return x
	})
}

func (x *index) add(test *written) {
	for _, name := range slices.Compact([]string{test.Name, strings.Join(append(slices.Clip(test.Suite), test.Name), " ")}) {
		x.byName[words(name)] = append(x.byName[words(name)], test)
	}
	if pattern, err := regexp.Compile(test.Pattern); err == nil && test.Pattern != "" {
		test.pattern, x.patterned = pattern, append(x.patterned, test)
	}
}

var separators = strings.NewReplacer(" > ", " ", " › ", " ")

func words(name string) string { return strings.Join(strings.Fields(separators.Replace(name)), " ") }

// result describes a reported case. One that is not surely a single written test is left without a file.
func (x *index) result(c testCase) trial.TestResult {
	key := strings.Join(slices.Concat(c.suites, []string{c.Class, c.Name}), " > ")
	result := trial.TestResult{ID: trial.TestID{File: wholeCommand, Key: key}, Name: strings.TrimSpace(c.Name), Outcome: c.outcome()}
	if found := x.find(c); len(found) == 1 {
		test := found[0]
		result.ID.File, result.Title, result.Suite, result.Line = test.file, test.Name, test.Suite, test.Line
	}
	return result
}

func (x *index) find(c testCase) []*written {
	found := x.named(c.Name)
	if c.File != "" {
		found = keep(found, func(test *written) bool { return samePath(test.file, c.File) })
	}
	context := append(slices.Clip(c.suites), c.Class)
	around := strings.Join(append(slices.Clip(context), c.Name), " ")
	if strings.Contains(c.Name, "::") {
		context = append(context, c.Name) // a Rust test's name starts with its module
	}
	for _, fits := range []func(*written) bool{
		func(test *written) bool { return slices.ContainsFunc(context, test.isInFile) },
		func(test *written) bool { return slices.ContainsFunc(context, test.isInFolder) },
		func(test *written) bool {
			return !slices.ContainsFunc(test.Suite, func(suite string) bool { return !strings.Contains(around, suite) })
		},
		func(test *written) bool { return len(test.Suite) > 0 },
		func(test *written) bool { return !test.Disabled },
	} {
		if fewer := keep(found, fits); len(fewer) > 0 {
			found = fewer
		}
	}
	return found
}

func keep(tests []*written, fits func(*written) bool) []*written {
	return slices.DeleteFunc(slices.Clone(tests), func(test *written) bool { return !fits(test) })
}

// function matches a test function's name with what a runner adds: a module path, parameters or a subtest.
var function = regexp.MustCompile(`^(?:\w+::)*?(\w+)(?:::case_\d+\w*|[\[(/{].*)?$`)

func (x *index) named(name string) []*written {
	if found := x.byName[words(name)]; found != nil {
		return found
	}
	if match := function.FindStringSubmatch(name); match != nil && x.byName[match[1]] != nil {
		return x.byName[match[1]]
	}
	return keep(x.patterned, func(test *written) bool {
		title, _ := strings.CutPrefix(words(name), words(strings.Join(test.Suite, " ")))
		return test.pattern.MatchString(name) || test.pattern.MatchString(strings.TrimSpace(title))
	})
}

var toPath = strings.NewReplacer("::", "/", ".", "/", "$", "/", `\`, "/")

// isInFile reports whether a class, module or path names the test's file: "tests.test_cart.TestTotal", "a/cart.test.js".
func (w *written) isInFile(name string) bool {
	stem := toPath.Replace(strings.TrimSuffix(strings.TrimSuffix(w.file, "/mod.rs"), path.Ext(w.file)))
	for name = toPath.Replace(name); name != "." && name != "/" && name != ""; name = path.Dir(name) {
		if samePath(stem, name) {
			return true
		}
	}
	return false
}

// isInFolder reports whether a package's name ends as the test's folder does, as in Go.
func (w *written) isInFolder(name string) bool { return samePath(path.Dir(w.file), name) }
