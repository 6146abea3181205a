package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/link"
	"gutcheck/internal/source"
)

// Sync makes the copy equal to the listing, with the files of overlay written over it, or left out where nil. A file
// that is already right keeps its modification time, and any other gets a new one, as incremental builds need.
func (c *Copy) Sync(ctx context.Context, overlay map[string][]byte) error {
	if err := c.plan(c.withMovedPackageMaps(overlay)); err != nil {
		return err
	}
	lent := make(chan error, 1)
	go func() { lent <- c.lendGit(ctx) }()
	if err := errors.Join(c.update(ctx, addedToo), <-lent); err != nil {
		return cannotWrite(err)
	}
	return nil
}

// Repair puts back what tests removed, and with changedToo what they rewrote. It leaves what they added.
func (c *Copy) Repair(ctx context.Context, changedToo bool) error {
	how := removedOnly
	if changedToo {
		how = rewrittenToo
	}
	if err := errors.Join(os.MkdirAll(c.State, 0o700), os.MkdirAll(c.Temp, 0o700), c.update(ctx, how)); err != nil {
		return cannotWrite(err)
	}
	return nil
}

func (c *Copy) abs(name string) string { return filepath.Join(c.Root, filepath.FromSlash(name)) }

// plan works out the entries of the copy, each folder before its content.
func (c *Copy) plan(overlay map[string][]byte) error {
	wanted, err := c.wanted()
	if err != nil {
		return err
	}
	size := len(wanted) + 2*len(overlay)
	c.overlay, c.entries, c.positions = overlay, make([]entry, 0, size), make(map[string]int, size)
	for _, e := range wanted {
		if content, overlaid := overlay[e.path]; !overlaid || content != nil || !e.mode.IsRegular() {
			c.positions[e.path], c.entries = len(c.entries), append(c.entries, e)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(overlay)) {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%s lies outside the repository", name)
		}
		if overlay[name] == nil {
			continue
		}
		if err := c.makeRoom(name, 0o644); err != nil {
			return err
		}
		c.entries[c.positions[name]].digest = source.DigestOf(overlay[name])
	}
	return nil
}

// makeRoom adds an entry and the folders above it, unless they are planned already.
func (c *Copy) makeRoom(name string, mode fs.FileMode) error {
	if i, ok := c.positions[name]; ok && c.entries[i].mode.Type() != mode.Type() {
		return fmt.Errorf("cannot put guards under %s, which is a link or is in the way: exclude it in gutcheck.toml", name)
	} else if ok || name == "." {
		return nil
	}
	if err := c.makeRoom(path.Dir(name), fs.ModeDir); err != nil {
		return err
	}
	c.positions[name], c.entries = len(c.entries), append(c.entries, entry{path: name, mode: mode})
	return nil
}

func (c *Copy) update(ctx context.Context, how strictness) error {
	if err := os.MkdirAll(c.Root, 0o755); err != nil {
		return err
	}
	c.linkBeside(how == addedToo)
	missing, err := c.compare(how)
	if err != nil || len(missing) == 0 {
		return err
	}
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.NumCPU())
	for _, e := range missing {
		if ctx.Err() != nil {
			break
		}
		if e.mode.IsDir() {
			if err := os.Mkdir(c.abs(e.path), 0o755); err != nil {
				return errors.Join(err, group.Wait())
			}
			continue
		}
		group.Go(func() error {
			made, err := c.create(e)
			if err == nil && e.mode.IsRegular() {
				mutex.Lock()
				defer mutex.Unlock()
				c.written[e.path] = ledgerEntry{made, e.digest}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return c.written.write(c.ledgerPath())
}

func (c *Copy) create(e entry) (stamp, error) {
	if e.link != "" {
		return stamp{}, link.Make(e.link, c.abs(e.path), c.listing.Tree.Abs(e.path))
	}
	content, overlaid := c.overlay[e.path]
	var from io.Reader = bytes.NewReader(content)
	if !overlaid {
		original, err := os.Open(c.listing.Tree.Abs(e.path))
		if unreachable(err) {
			return stamp{}, nil
		} else if err != nil {
			return stamp{}, err
		}
		defer original.Close()
		from = original // between two files, io.Copy lets the kernel share or copy the blocks
	}
	file, err := os.OpenFile(c.abs(e.path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return stamp{}, err
	}
	_, err = io.Copy(file, from)
	if err = errors.Join(err, file.Chmod(e.mode), file.Close()); err != nil {
		return stamp{}, err
	}
	return stampAt(c.abs(e.path))
}
