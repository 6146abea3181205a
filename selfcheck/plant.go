package selfcheck

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gutcheck/internal/git"
	"gutcheck/internal/link"
	"gutcheck/internal/store"
)

const lockRetry = 25 * time.Millisecond

// lock keeps other processes out of a planted folder. The folder's path is stable, so that build caches work.
func lock(ctx context.Context, dir string) (unlock func(), err error) {
	file := flock.New(dir + ".lock")
	if err = os.MkdirAll(filepath.Dir(dir), 0o700); err == nil {
		_, err = file.TryLockContext(ctx, lockRetry)
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w: set %s to a folder that you can write to", err, store.CacheEnv)
	}
	return func() { _ = file.Unlock() }, err
}

// plant makes dir a repository whose one commit holds base, with files written over that, and ignored links.
func plant(ctx context.Context, dir string, base, files map[string][]byte, links map[string]string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := write(dir, base); err != nil {
		return err
	}
	if err := commit(ctx, dir); err != nil {
		return err
	}
	if err := write(dir, files); err != nil {
		return err
	}
	var ignored []byte
	for name, target := range links {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := link.Make(target, path, target); err != nil {
			return err
		}
		ignored = fmt.Appendf(ignored, "/%s\n", name)
	}
	return store.Write(filepath.Join(dir, ".git", "info", "exclude"), ignored)
}

func write(dir string, files map[string][]byte) error {
	for name, content := range files {
		if err := store.Write(filepath.Join(dir, filepath.FromSlash(name)), content); err != nil {
			return err
		}
	}
	return nil
}

// ownSettings keep the user's ignores, filters, hooks and signing away from a planted repository.
const ownSettings = `[core]
	excludesFile =
	attributesFile =
	autocrlf = false
	fsmonitor = false
	hooksPath = .git/hooks
[user]
	name = gutcheck
	email = gutcheck@localhost
[commit]
	gpgSign = false
[maintenance]
	auto = false
`

func commit(ctx context.Context, dir string) error {
	repo := git.Repo{Root: dir}
	if _, err := repo.Run(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	if err := store.Write(filepath.Join(dir, ".git", "planted"), []byte(ownSettings)); err != nil {
		return err
	}
	for _, args := range [][]string{{"config", "include.path", "planted"}, {"add", "--all"}, {"commit", "--quiet", "--message=Base"}} {
		if _, err := repo.Run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
