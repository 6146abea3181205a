package sandbox

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// lendGit gives the copy a git directory of its own, which borrows the user's objects and starts with the
// same refs and index. Tests and build plugins that ask git get their usual answers, and can change nothing.
func (c *Copy) lendGit(ctx context.Context) error {
	dir := filepath.Join(c.Root, ".git")
	refs, _ := c.repo.Run(ctx, "show-ref", "--head") // it fails with no commit
	head, packed := splitHead(refs)
	if symbolic, err := os.ReadFile(filepath.Join(c.repo.GitDir, "HEAD")); err == nil && (head == "" || isBranch(symbolic)) {
		head = string(symbolic)
	}
	config := "[core]\n\trepositoryformatversion = 0\n\tbare = false\n"
	if commit, _, _ := strings.Cut(refs, " "); len(commit) == 2*sha256.Size {
		config = "[core]\n\trepositoryformatversion = 1\n\tbare = false\n[extensions]\n\tobjectformat = sha256\n"
	}
	files := map[string][]byte{
		"HEAD": []byte(head), "packed-refs": []byte(packed), "config": []byte(config),
		"objects/info/alternates": []byte(filepath.Join(c.repo.CommonDir, "objects") + "\n"),
	}
	copied := map[string]string{"index": c.repo.GitDir, "shallow": c.repo.CommonDir, "info/exclude": c.repo.CommonDir}
	shared, _ := fs.Glob(os.DirFS(c.repo.GitDir), "sharedindex.*") // the rest of a split index
	for _, name := range shared {
		copied[name] = c.repo.GitDir
	}
	for name, from := range copied {
		if content, err := os.ReadFile(filepath.Join(from, name)); err == nil {
			files[name] = content
		}
	}
	err := errors.Join(removeAll(dir), os.MkdirAll(filepath.Join(dir, "refs"), 0o755))
	for name, content := range files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
	}
	return err
}

// splitHead takes the line for HEAD off the output of show-ref. The rest has the form of a packed-refs file.
func splitHead(refs string) (head, packed string) {
	first, others, _ := strings.Cut(refs, "\n")
	if commit, ok := strings.CutSuffix(first, " HEAD"); ok {
		head, refs = commit+"\n", others
	}
	if refs != "" {
		refs += "\n"
	}
	return head, refs
}

// isBranch is false for a detached HEAD, and for the placeholder in a repository that uses reftable.
func isBranch(head []byte) bool {
	return bytes.HasPrefix(head, []byte("ref: ")) && !bytes.Contains(head, []byte("/.invalid"))
}
