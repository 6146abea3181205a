package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gutcheck/internal/confine"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

// Copy is the throwaway copy of one repository. It has the same path every time, so that build caches work,
// and one probe holds it at a time.
type Copy struct {
	// Root is the copy itself. State and Temp are emptied for each probe, and Cache lasts. All are absolute.
	Root, State, Temp, Cache string

	repo    git.Repo
	listing *Listing
	home    string
	lock    *flock.Flock
	jail    *confine.Jail
	written ledger
	overlay map[string][]byte
	// entries are what the last Sync asked for, and positions finds them by path.
	entries   []entry
	positions map[string]int
	// used says how much of the large folders is copied, openings how often that grew, and unfolded is what then is listed.
	used     map[string]bool
	openings map[string]int
	unfolded []entry
	// beside names the folders that are linked beside the copy.
	beside []string
	// secrets lists the files that may not stay in the copy.
	secrets        []string
	callOffRemoval func()
	releaseTemp    func() error
}

// Open takes hold of the repository's copy, calling waiting if another probe has it. Call Sync next.
func Open(ctx context.Context, repo git.Repo, listing *Listing, waiting func()) (*Copy, error) {
	copies, err := copiesDir(repo.Root)
	if err != nil {
		return nil, err
	}
	home := filepath.Join(copies, repositoryKey(repo.Root))
	c := &Copy{
		Root: filepath.Join(home, "w", filepath.Base(repo.Root)), State: filepath.Join(home, "state"),
		Cache: filepath.Join(CacheDir(repo.Root), "tools"),
		repo:  repo, listing: listing, home: home, lock: flock.New(filepath.Join(home, lockFile)),
	}
	if err := store.Write(filepath.Join(home, originFile), []byte(repo.Root)); err != nil {
		return nil, cannotWrite(err)
	}
	if locked, _ := c.lock.TryLock(); !locked {
		waiting()
		if _, err := c.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
			return nil, fmt.Errorf("wait for another gutcheck in this repository: %w", err)
		}
	}
	c.endStrays()
	reap(copies)
	c.Temp, c.releaseTemp = tempDir(repo.Root, home)
	_ = os.Chmod(filepath.Dir(CacheDir(repo.Root)), 0o700) // it may hold reports from before they were masked
	err = errors.Join(removeAll(c.State), removeAll(c.Temp), removeAll(c.privateHome()),
		os.MkdirAll(c.State, 0o700), os.MkdirAll(c.Temp, 0o700), os.MkdirAll(c.Cache, 0o700))
	if err != nil {
		c.Close()
		return nil, cannotWrite(err)
	}
	c.written = readLedger(c.ledgerPath())
	c.readUsed()
	c.guardSecrets(listing)
	return c, nil
}

// Close lets go of the copy, which stays for the next probe, less the files that hold secrets.
func (c *Copy) Close() {
	c.endStrays()
	if c.jail != nil {
		c.jail.Close()
	}
	c.removeSecrets()
	_ = errors.Join(removeAll(c.Temp), removeAll(c.State), removeAll(c.privateHome()))
	_ = errors.Join(c.releaseTemp(), c.lock.Unlock())
}

// endStrays ends the daemons that tests started here, which have left their parent and its process group.
func (c *Copy) endStrays() { proc.KillByEnv(trial.RunEnv + "=" + c.State) }

// CheckSpace fails if the disk is as good as full. Guards cannot report then, and would seem never to be reached.
func (c *Copy) CheckSpace() error {
	const headroom = 256 << 10
	path := filepath.Join(c.home, "headroom")
	defer func() { _ = os.Remove(path) }()
	if err := os.WriteFile(path, make([]byte, headroom), 0o600); err != nil {
		return cannotWrite(err)
	}
	return nil
}

func (c *Copy) ledgerPath() string { return filepath.Join(c.home, "written-2") }

func cannotWrite(err error) error {
	return fmt.Errorf("cannot write the throwaway copy: %w; free some space, or set %s to another folder", err, store.CacheEnv)
}
