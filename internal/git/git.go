// Package git asks the real git about a repository.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository is wrapped by Open's error when the folder is not in a git work tree.
var ErrNoRepository = errors.New("not in a git repository")

// Repo is one work tree. Root, GitDir and CommonDir are absolute, with links resolved.
type Repo struct {
	Root string
	// GitDir is private to this work tree, and CommonDir shared by all of them.
	GitDir, CommonDir string
	// Prefix is the folder that was opened, relative to Root, with forward slashes; "." is Root itself.
	Prefix string
}

// Open finds the work tree that holds dir.
func Open(ctx context.Context, dir string) (Repo, error) {
	if dir == "" {
		dir = "."
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Repo{}, fmt.Errorf("%s is not a folder: give the project's folder, or none for the current one", dir)
	}
	out, err := Repo{Root: dir}.Run(ctx, "rev-parse", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir", "--show-prefix")
	switch {
	case err != nil && (strings.Contains(err.Error(), "not a git repository") || strings.Contains(err.Error(), "work tree")):
		shown, _ := filepath.Abs(dir)
		return Repo{}, fmt.Errorf("%s is %w: run gutcheck in a checkout, or run git init there", shown, ErrNoRepository)
	case err != nil:
		return Repo{}, err
	case strings.HasPrefix(out, "--path-format"): // rev-parse echoes an option that it does not know
		return Repo{}, errors.New("this git is too old: install git 2.31 or later")
	}
	lines := append(strings.Split(out, "\n"), "", "", "")
	return Repo{
		Root: filepath.Clean(lines[0]), GitDir: filepath.Clean(lines[1]), CommonDir: filepath.Clean(lines[2]),
		Prefix: filepath.ToSlash(filepath.Clean(lines[3])),
	}, nil
}

// Run runs git in the work tree and returns its output without the final line end.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	out, err := r.Pipe(ctx, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Pipe runs git in the work tree with the given input, and returns its output as it is.
func (r Repo) Pipe(ctx context.Context, input io.Reader, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.Root, input, &complaint
	// Without optional locks, commands that only read do not refresh the user's index.
	cmd.Env = append(CleanEnv(os.Environ()), "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not on PATH: install git 2.31 or later")
	} else if err != nil {
		return out, fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(complaint.String()), err)
	}
	return out, nil
}

var locatingVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE",
}

// CleanEnv drops the variables with which a git hook would point a command at another repository.
func CleanEnv(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(locatingVariables, name)
	})
}
