package probe

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/git"
	"gutcheck/internal/source"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

// notLoaded matches the failure of a test that imports the patched file in its own body.
var notLoaded = regexp.MustCompile(`^\W*(SyntaxError|IndentationError)\b`)

// PatchResult is what the tests made of a chosen breaking patch.
type PatchResult struct {
	Schema int    `json:"schema"`
	File   string `json:"file"`
	// Killed is set when a test ran and failed under the patch, twice, and passed without it.
	Killed   bool          `json:"killed"`
	KilledBy []FailingTest `json:"killedBy"`
	// Tests counts the passing tests that were run under the patch.
	Tests int `json:"tests"`
	// Detail is set when it was not killed and yet the tests did not all pass: a load or compile failure, a time-out.
	Detail string `json:"detail,omitempty"`
}

// Patch applies a unified diff to one production file in the throwaway copy, and runs the changed tests or,
// with none, those that reach the file. The error names what is wrong with the path or the diff.
func Patch(ctx context.Context, options Options, path string, diff []byte) (PatchResult, error) {
	in, err := readInputs(ctx, options)
	if err != nil {
		return PatchResult{}, err
	}
	document, err := patchTarget(in, path)
	if err != nil {
		return PatchResult{}, err
	}
	patched, err := applyPatch(ctx, document, diff)
	if err != nil {
		return PatchResult{}, fmt.Errorf("the patch does not apply to %s: %w", path, err)
	}
	changed := &scope{}
	if in.base != "" {
		if changed, err = findScope(ctx, in); err != nil {
			return PatchResult{}, err
		}
	}
	workplace, err := openLab(ctx, in)
	if err != nil {
		return PatchResult{}, err
	}
	defer workplace.close()
	x, tests, err := testsForPatch(ctx, workplace, changed, document)
	if err != nil {
		return PatchResult{}, in.secrets.Error(err)
	}
	result, err := x.tryPatch(ctx, document, patched, tests)
	return result, in.secrets.Error(err)
}

func patchTarget(in *inputs, path string) (*catalog.Document, error) {
	file := in.given(path)
	if !source.Within(file, in.repo.Prefix) || !filepath.IsLocal(file) {
		return nil, fmt.Errorf("%s is outside the project: give a path inside the probed folder", path)
	}
	if !in.catalog.Tree.Has(file) {
		return nil, fmt.Errorf("%s is not a file of the project: check the path, which may not be a link or be ignored by git", path)
	}
	document, err := in.catalog.Load(file)
	if err == nil && (document == nil || document.Role != source.Production) {
		err = fmt.Errorf("%s is not production code: the patch must break the code under test", path)
	}
	return document, err
}

// applyPatch lets git apply the diff's hunks to a scratch copy of the one file, whatever paths its header has.
func applyPatch(ctx context.Context, document *catalog.Document, diff []byte) ([]byte, error) {
	start := bytes.Index(append([]byte("\n"), diff...), []byte("\n@@"))
	if start < 0 {
		return nil, fmt.Errorf("it has no @@ hunk; give a unified diff, as git diff writes")
	}
	if err := checkPatchedPaths(string(diff), document.Path); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "gutcheck-patch-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	file, repo := filepath.Join(scratch, "file"), git.Repo{Root: scratch}
	if err := store.Write(file, document.Content); err != nil {
		return nil, err
	}
	if _, err := repo.Run(ctx, "init", "--quiet", "--template="); err != nil {
		return nil, err
	}
	hunks := "--- a/file\n+++ b/file\n" + strings.TrimRight(string(diff[start:]), "\r\n") + "\n"
	if _, err := repo.Pipe(ctx, strings.NewReader(hunks), "apply", "--recount", "--unidiff-zero", "--ignore-whitespace", "--whitespace=nowarn", "-"); err != nil {
		return nil, fmt.Errorf("its lines do not match the file as it is now; make the diff again (%s)", firstLine(err.Error()))
	}
	patched, err := os.ReadFile(file)
	if err == nil && bytes.Equal(patched, document.Content) {
		err = fmt.Errorf("it changes nothing")
	}
	return patched, err
}

func checkPatchedPaths(diff, path string) error {
	previous := ""
	for line := range strings.Lines(diff) {
		if named, isHeader := strings.CutPrefix(line, "+++ "); isHeader && strings.HasPrefix(previous, "--- ") {
			named, _, _ = strings.Cut(strings.TrimSpace(named), "\t")
			isQuoted := strings.HasPrefix(named, `"`) // git escapes unusual names
			if named = strings.TrimPrefix(filepath.ToSlash(filepath.Clean(named)), "b/"); !isQuoted &&
				!strings.HasSuffix("/"+path, "/"+named) && !strings.HasSuffix(named, "/"+path) {
				return fmt.Errorf("it is a diff of %s; give a diff of that one file alone", named)
			}
		}
		previous = line
	}
	return nil
}

// testsForPatch traces the changed tests or, with none, those that run or load the file.
func testsForPatch(ctx context.Context, l *lab, changed *scope, document *catalog.Document) (*experiment, []*test, error) {
	reach := &plan{}
	for i := 0; len(changed.tests) == 0 && i < len(document.Functions); i++ {
		reach.add(catalog.Definition{Document: document, Function: &document.Functions[i]}, tracedFunction)
	}
	if len(changed.tests) == 0 && len(reach.targets) == 0 {
		reach.addFile(document)
	}
	x, err := conduct(ctx, l, changed, reach)
	if err != nil {
		return nil, nil, err
	}
	tests := filter(x.tests, func(t *test) bool {
		return t.changed || (len(changed.tests) == 0 && (len(t.Hits) > 0 || x.loadsOf(t.ID.File).targetFiles[document.Path] || x.options.TestCommand != ""))
	})
	if failing := filter(tests, func(t *test) bool { return t.Status.Red() }); len(failing) > 0 && (len(changed.tests) > 0 || len(failing) == len(tests)) {
		return nil, nil, fmt.Errorf("%q fails with no patch; get it to pass first:\n%s", failing[0].Name, x.shownText(failing[0].Message))
	}
	for _, u := range x.tracedUnits() {
		if broken := x.traced[u].broken; broken != "" && len(tests) == 0 {
			return nil, nil, fmt.Errorf("%s does not load with no patch; fix that first:\n%s", x.shown(u.file), x.shownText(broken))
		}
	}
	return x, filter(tests, (*test).usable), nil
}

func (x *experiment) tryPatch(ctx context.Context, document *catalog.Document, patched []byte, tests []*test) (PatchResult, error) {
	result := PatchResult{Schema: Schema, File: x.shown(document.Path), KilledBy: []FailingTest{}, Tests: len(tests)}
	v := &variant{overlay: map[string][]byte{document.Path: patched}, fair: func(o trial.Outcome) bool { return !notLoaded.MatchString(o.Message) }}
	for _, t := range tests {
		if !slices.Contains(v.units, t.unit) {
			v.units = append(v.units, t.unit)
		}
	}
	if len(tests) == 0 {
		result.Detail = "No test reaches this file."
		return result, nil
	}
	if err := x.tryVariants(ctx, []*variant{v}); err != nil {
		return PatchResult{}, err
	}
	for _, t := range filter(v.reds, func(t *test) bool { return slices.Contains(tests, t) }) {
		result.KilledBy = append(result.KilledBy, FailingTest{Finding: Finding{ID: t.findingID()}, Test: x.reference(t), Message: x.shownText(v.outcome[t.ID].Message)})
	}
	switch result.Killed = len(result.KilledBy) > 0; {
	case result.Killed || v.allGreen(tests):
	case v.failure != "":
		result.Detail = "The patched code does not compile or load, which is no kill:\n" + x.shownText(v.failure)
	default:
		result.Detail = "Under the patch a test timed out, could not load the file, or did not fail every time, which is no kill."
	}
	return result, nil
}
