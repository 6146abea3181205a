package cargo

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

var (
	doctestLine = regexp.MustCompile(`(?m)^test ((.+?) - (?:.* )?\(line (\d+)\))(?: - [\w ]+)? \.\.\. (\w+)`)
	notInName   = regexp.MustCompile(`[^a-zA-Z0-9]`)
	neverRuns   = regexp.MustCompile(`\b(no_run|compile_fail|ignore)\b`)
)

// doctestsOf builds the doctests of some files of a library, and returns them with the text of any failure.
func (p *project) doctestsOf(ctx context.Context, t *target, files []string, built *products) (cases []*testCase, failure string, err error) {
	kept, err := os.MkdirTemp(p.State, "doctests-")
	if err != nil {
		return nil, "", fmt.Errorf("make a folder for doctests: %w", err)
	}
	env := slices.Concat(keepsSnapshots, []string{
		"GUTCHECK_RUSTDOC=" + cmp.Or(p.Launcher.Getenv("RUSTDOC"), "rustdoc"), "RUSTDOC=" + filepath.Join(p.cache, "rustdoc.sh"), "GUTCHECK_DOCTESTS=" + kept,
	})
	args := []string{"test", "--doc", "--no-fail-fast", "--message-format=json", "--package", t.member.spec(), "--"}
	printed, exit, err := p.cargo(ctx, proc.Test, env, append(args, p.doctestFilters(files)...)...)
	if err != nil {
		return nil, "", err
	}
	if failures := p.readMessages(printed, built); len(failures) > 0 {
		if broken := p.buildError(failures, exit); !p.setAside(failures, broken, built) {
			return nil, "", broken
		}
	}
	like := program{dir: t.member.folder(), env: p.testEnv(t.member, built)}
	merged := mergedDoctests(kept, like)
	for _, match := range doctestLine.FindAllStringSubmatch(string(printed), -1) {
		if next := p.doctest(match, files); next != nil {
			own := &program{filepath.Join(kept, notInName.ReplaceAllString(match[2], "_")+"_"+match[3]+"_0", "rust_out"), like.dir, like.env}
			// One that did not compile has no program, and is no evidence.
			next.program, cases = firstBuilt(own, merged[next.Name]), append(cases, next)
		}
	}
	slices.SortFunc(cases, func(a, b *testCase) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Name, b.Name)) })
	if len(cases) == 0 && exit.Code != 0 {
		failure = exit.Output
	}
	return cases, failure, nil
}

func firstBuilt(programs ...*program) *program {
	for _, candidate := range programs {
		if candidate != nil && exists(candidate.path) {
			return candidate
		}
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// doctestFilters selects by file name alone, since rustdoc splits its filters at spaces.
func (p *project) doctestFilters(files []string) []string {
	var filters []string
	for _, file := range files {
		filters = append(filters, file[strings.LastIndexAny(file, "/ ")+1:])
		if p.includesText(file) {
			filters = append(filters, ".md")
		}
	}
	return filters
}

func (p *project) includesText(file string) bool {
	return strings.Contains(string(p.Tree.Read(file)), "include_str!")
}

// doctest describes the doctest of one line of rustdoc's report, if it belongs to one of the files.
func (p *project) doctest(match, files []string) *testCase {
	written := p.relative(match[2])
	line, _ := strconv.Atoi(match[3])
	next := &testCase{}
	next.ID, next.Name, next.Title, next.Line = trial.TestID{File: written, Key: "doc " + match[1]}, match[1], match[1], line
	if path.Ext(written) != ".rs" {
		includer := slices.IndexFunc(files, func(file string) bool { return strings.Contains(string(p.Tree.Read(file)), path.Base(written)+`"`) })
		if includer >= 0 {
			next.ID.File, next.DeclaredIn = files[includer], written
		}
	}
	if !slices.Contains(files, next.ID.File) {
		return nil
	}
	fence := p.line(written, line)
	next.isSkipped, next.wantsPanic = match[4] == "ignored" || neverRuns.MatchString(fence), strings.Contains(fence, "should_panic")
	return next
}

// mergedIndex is the variable that makes a program of merged doctests run just one of them.
const mergedIndex = "RUSTDOC_DOCTEST_RUN_NB_TEST"

var mergedName = regexp.MustCompile(`new_doctest\(\s*("(?:[^"\\]|\\.)*")`)

// mergedDoctests returns how to run each doctest that rustdoc has put in one program with others, as it does
// from the 2024 edition on. The program's source, which is kept with it, gives their order.
func mergedDoctests(kept string, like program) map[string]*program {
	byName := map[string]*program{}
	sources, _ := fs.Glob(os.DirFS(kept), "merged_doctest*/doctest_*.rs")
	for _, name := range sources {
		content, _ := os.ReadFile(filepath.Join(kept, name))
		for i, match := range mergedName.FindAllSubmatch(content, -1) {
			if title, err := strconv.Unquote(string(match[1])); err == nil && bytes.Contains(content, []byte(mergedIndex)) {
				env := append(slices.Clip(like.env), mergedIndex+"="+strconv.Itoa(i))
				byName[title] = &program{filepath.Join(kept, path.Dir(name), "rust_out"), like.dir, env}
			}
		}
	}
	return byName
}

// line returns one line of a file of the user's tree, or "".
func (p *project) line(file string, number int) string {
	if lines := strings.Split(string(p.Tree.Read(file)), "\n"); number > 0 && number <= len(lines) {
		return lines[number-1]
	}
	return ""
}
