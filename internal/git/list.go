package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// List is Open and Files. Unless git is needed, a folder that is in no repository stands for the root of one.
func List(ctx context.Context, dir string, needsGit bool) (Repo, []string, error) {
	repo, err := Open(ctx, dir)
	if err == nil {
		known, err := repo.Files(ctx)
		return repo, known, err
	}
	if needsGit || !errors.Is(err, ErrNoRepository) {
		return repo, nil, err
	}
	root, _ := filepath.Abs(dir)
	var known []string
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			known = append(known, path)
		}
		return err
	})
	return Repo{Root: root, Prefix: "."}, known, err
}
