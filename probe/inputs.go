package probe

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/ambient"
	"gutcheck/internal/git"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/secret"
	"gutcheck/langs/catalog"
)

// inputs is the repository as one probe finds it. Inside the probe, paths are relative to the repository's root.
type inputs struct {
	options     Options
	repo        git.Repo
	base        string // empty when everything counts as changed
	listing     *sandbox.Listing
	catalog     *catalog.Catalog
	excluded    func(path string) bool
	fingerprint string
	secrets     *secret.Masker
	ambient     ambient.Fingerprint
	// changedPaths waits for git's list of them, which is made while the files are scanned.
	changedPaths func() ([]string, error)
	// stage stands before each line of progress.
	stage string
}

func readInputs(ctx context.Context, options Options) (*inputs, error) {
	repo, err := git.Open(ctx, options.Dir)
	if err != nil {
		return nil, err
	}
	in := &inputs{options: options, repo: repo}
	if in.excluded, err = catalog.Excluder(options.Exclude, in.shown); err != nil {
		return nil, err
	}
	known, err := in.askGit(ctx)
	if err != nil {
		return nil, err
	}
	if in.listing, err = sandbox.Scan(repo.Root, known); err != nil {
		return nil, err
	}
	in.listing.Tree.Env = options.Env
	in.secrets = secret.New(os.Environ(), in.listing.Tree, in.listing.Ignored)
	in.options.Log = in.secrets.Lines(options.Log)
	in.ambient = ambient.Of(in.listing.Tree, in.listing.Links())
	in.catalog = &catalog.Catalog{Tree: in.listing.Tree, Excluded: in.excluded}
	in.listing.Hash()
	if !options.NoCache {
		in.catalog.Memory = catalog.Memory{File: filepath.Join(sandbox.CacheDir(repo.Root), "words-1"), Digests: in.listing.Digests}
	}
	in.fingerprint = shortHash(in.base, in.listing.Fingerprint(nil)+in.ambient.Dependencies)
	return in, nil
}

// askGit finds the base and returns the files that git knows of. It leaves git at work on which of them changed.
func (in *inputs) askGit(ctx context.Context) ([]string, error) {
	var known, untracked []string
	var listing errgroup.Group
	listing.Go(func() (err error) {
		known, untracked, err = in.repo.FilesAndUntracked(ctx)
		return err
	})
	var err error
	if in.options.Since != "" {
		in.base, err = in.repo.MergeBase(ctx, in.options.Since)
	}
	if in.base != "" {
		tracked := sync.OnceValues(func() ([]string, error) { return in.repo.ChangedTracked(ctx, in.base) })
		go tracked() //nolint:errcheck // whoever waits for it gets the error
		in.changedPaths = func() ([]string, error) {
			paths, err := tracked()
			return git.Union(paths, untracked), err
		}
	}
	err = cmp.Or(err, listing.Wait())
	return known, err
}

// shown makes a path relative to the probed folder.
func (in *inputs) shown(file string) string {
	if in.repo.Prefix == "." {
		return file
	}
	relative, _ := filepath.Rel(in.repo.Prefix, file)
	return filepath.ToSlash(relative)
}

// given is the reverse of shown, for a path that the user typed, which may also be absolute.
func (in *inputs) given(file string) string {
	if !filepath.IsAbs(file) {
		return path.Join(in.repo.Prefix, filepath.ToSlash(file))
	}
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved
	}
	relative, _ := filepath.Rel(in.repo.Root, file)
	return filepath.ToSlash(relative)
}

func (in *inputs) progress(format string, args ...any) {
	if in.options.Progress != nil {
		in.options.Progress(in.stage + fmt.Sprintf(format, args...))
	}
}
