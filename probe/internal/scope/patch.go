package scope

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gutcheck/internal/git"
	"gutcheck/internal/source"
	"gutcheck/internal/store"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
)

// Patched returns a production file, and its content with a unified diff applied.
func (in *Inputs) Patched(ctx context.Context, path string, diff []byte) (*catalog.Document, []byte, error) {
	document, err := patchTarget(in, path)
	if err != nil {
		return nil, nil, err
	}
	patched, err := applyPatch(ctx, document, diff)
	if err != nil {
		return nil, nil, fmt.Errorf("the patch does not apply to %s: %w", path, err)
	}
	return document, patched, nil
}

func patchTarget(in *Inputs, path string) (*catalog.Document, error) {
	file := in.given(path)
	if !source.Within(file, in.Repo.Prefix) || !filepath.IsLocal(file) {
		return nil, fmt.Errorf("%s is outside the project: give a path inside the probed folder", path)
	}
	if !in.Catalog.Tree.Has(file) {
		return nil, fmt.Errorf("%s is not a file of the project: check the path, which may not be a link or be ignored by git", path)
	}
	document, err := in.Catalog.Load(file)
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
		return nil, fmt.Errorf("its lines do not match the file as it is now; make the diff again (%s)", text.FirstLine(err.Error()))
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
