package cargo

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	printed, exit, err := p.cargo(ctx, env, append(args, p.doctestFilters(files)...)...)
	if err != nil {
		return nil, "", err
	}
	if failures := p.readMessages(printed, built); len(failures) > 0 {
		if broken := p.buildError(failures, exit); !p.setAside(failures, broken, built) {
			return nil, "", broken
		}
	}
	lone := program{dir: t.member.folder(), env: p.testEnv(t.member, built)}
	merged, err := p.mergedDoctests(ctx, kept, lone)
	for _, match := range doctestLine.FindAllStringSubmatch(string(printed), -1) {
		if next := p.doctest(match, files); next != nil {
			next.bind(merged[next.Name], lone, filepath.Join(kept, notInName.ReplaceAllString(match[2], "_")+"_"+match[3]+"_0", "rust_out"))
			cases = append(cases, next)
		}
	}
	slices.SortFunc(cases, func(a, b *testCase) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Name, b.Name)) })
	if len(cases) == 0 && exit.Code != 0 {
		failure = exit.Output
	}
	return cases, failure, err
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

// bind finds a doctest's program: one that it shares, from the 2024 edition on, or its own. With neither it
// did not compile, and is no evidence.
func (c *testCase) bind(merged *program, lone program, path string) {
	if merged != nil {
		c.program, c.filter = merged, c.Name
	} else if _, err := os.Stat(path); err == nil {
		lone.path = path
		c.program = &lone
	}
}

func (p *project) mergedDoctests(ctx context.Context, kept string, like program) (map[string]*program, error) {
	byName := map[string]*program{}
	folders, _ := os.ReadDir(kept)
	for _, folder := range folders {
		merged := like
		merged.path = filepath.Join(kept, folder.Name(), "rust_out")
		if _, err := os.Stat(merged.path); err != nil || !strings.HasPrefix(folder.Name(), "merged_doctest") {
			continue
		}
		tests, err := p.list(ctx, &merged)
		if err != nil {
			return nil, err
		}
		for _, test := range tests {
			byName[test.Name] = &merged
		}
	}
	return byName, nil
}

// line returns one line of a file of the user's tree, or "".
func (p *project) line(file string, number int) string {
	if lines := strings.Split(string(p.Tree.Read(file)), "\n"); number > 0 && number <= len(lines) {
		return lines[number-1]
	}
	return ""
}
