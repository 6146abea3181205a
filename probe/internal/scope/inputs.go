package scope

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/ambient"
	"gutcheck/internal/git"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/secret"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
	"gutcheck/probe/result"
)

// Settings are the options of a probe that say what has changed. probe.Options describes them.
type Settings struct {
	Dir, Since     string
	Files, Exclude []string
	Focus          result.Place
	Audit          string
	Env            map[string]string
	NoCache        bool
}

// Inputs is the repository as one probe finds it. Inside the probe, paths are relative to the repository's root.
type Inputs struct {
	Settings
	Repo git.Repo
	// Base is empty when everything counts as changed.
	Base        string
	Listing     *sandbox.Listing
	Catalog     *catalog.Catalog
	Fingerprint string
	Secrets     *secret.Masker
	Ambient     ambient.Fingerprint
	// ChangedPaths waits for git's list of them, which is made while the files are scanned.
	ChangedPaths func() ([]string, error)
	// ChangedLines gives those of a file that the base has too.
	ChangedLines func(ctx context.Context, path string) (git.Lines, error)
}

// Read lists and hashes the repository's files.
func Read(ctx context.Context, options Settings) (*Inputs, error) {
	repo, err := git.Open(ctx, options.Dir)
	if err != nil {
		return nil, err
	}
	in := &Inputs{Settings: options, Repo: repo}
	excluded, err := catalog.Excluder(options.Exclude, in.Shown)
	if err != nil {
		return nil, err
	}
	known, err := in.askGit(ctx)
	if err != nil {
		return nil, err
	}
	if in.Listing, err = sandbox.Scan(repo.Root, known); err != nil {
		return nil, err
	}
	in.Listing.Tree.Env = options.Env
	in.Secrets = secret.New(os.Environ(), in.Listing.Tree, in.Listing.Ignored)
	in.Ambient = ambient.Of(in.Listing.Tree, in.Listing.Links())
	in.Catalog = &catalog.Catalog{Tree: in.Listing.Tree, Excluded: excluded}
	in.Listing.Hash()
	in.Fingerprint = text.Hash(in.Base, in.Listing.Fingerprint(nil)+in.Ambient.Dependencies)
	return in, nil
}

// askGit finds the base and returns the files that git knows of. It leaves git at work on which of them changed.
func (in *Inputs) askGit(ctx context.Context) ([]string, error) {
	var known, untracked []string
	var listing errgroup.Group
	listing.Go(func() (err error) {
		known, untracked, err = in.Repo.FilesAndUntracked(ctx)
		return err
	})
	var err error
	if in.Since != "" {
		in.Base, err = in.Repo.MergeBase(ctx, in.Since)
	}
	if in.Base != "" {
		tracked := sync.OnceValues(func() ([]string, error) { return in.Repo.ChangedTracked(ctx, in.Base) })
		go tracked() //nolint:errcheck // whoever waits for it gets the error
		in.ChangedLines = func(ctx context.Context, path string) (git.Lines, error) {
			return in.Repo.ChangedLines(ctx, in.Base, path)
		}
		in.ChangedPaths = func() ([]string, error) {
			paths, err := tracked()
			return git.Union(git.SpellingOf(in.Repo.Root, known).Extend(paths), untracked), err
		}
	}
	err = cmp.Or(err, listing.Wait())
	return known, err
}

// Shown makes a path relative to the probed folder.
func (in *Inputs) Shown(file string) string {
	if in.Repo.Prefix == "." {
		return file
	}
	relative, _ := filepath.Rel(in.Repo.Prefix, file)
	return filepath.ToSlash(relative)
}

// given is the reverse of shown, for a path that the user typed, which may also be absolute.
func (in *Inputs) given(file string) string {
	if !filepath.IsAbs(file) {
		return path.Join(in.Repo.Prefix, filepath.ToSlash(file))
	}
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved
	}
	relative, _ := filepath.Rel(in.Repo.Root, file)
	return filepath.ToSlash(relative)
}

// Probes reports whether a file lies in the probed folder, and is not excluded.
func (in *Inputs) Probes(path string) bool {
	return source.Within(path, in.Repo.Prefix) && !in.Catalog.Excluded(path)
}
