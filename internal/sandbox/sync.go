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
)

// Sync makes the copy equal to the listing, with the files of overlay written over it, or left out where nil. A file
// that is already right keeps its modification time, and any other gets a new one, as incremental builds need.
func (c *Copy) Sync(ctx context.Context, overlay map[string][]byte) error {
	c.overlay = overlay
	wanted, err := c.wanted()
	if err != nil {
		return err
	}
	c.entries, c.positions = wanted, make(map[string]int, len(wanted))
	for i := range wanted {
		c.positions[wanted[i].path] = i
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

// wanted lists the entries of the copy, each folder before its content.
func (c *Copy) wanted() ([]entry, error) {
	wanted := slices.Clone(c.listing.entries)
	index := make(map[string]int, len(wanted))
	for i, e := range wanted {
		index[e.path] = i
	}
	var add func(name string, mode fs.FileMode) error
	add = func(name string, mode fs.FileMode) error {
		if i, ok := index[name]; ok && wanted[i].mode.Type() != mode.Type() {
			return fmt.Errorf("cannot put guards under %s, which is a link or is in the way: exclude it in gutcheck.toml", name)
		} else if ok || name == "." {
			return nil
		}
		err := add(path.Dir(name), fs.ModeDir)
		index[name], wanted = len(wanted), append(wanted, entry{path: name, mode: mode})
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c.overlay)) {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s lies outside the repository", name)
		}
		if c.overlay[name] == nil {
			continue
		}
		if err := add(name, 0o644); err != nil {
			return nil, err
		}
		wanted[index[name]].digest = digestOf(c.overlay[name])
	}
	return slices.DeleteFunc(wanted, func(e entry) bool {
		content, overlaid := c.overlay[e.path]
		return overlaid && content == nil && e.mode.IsRegular()
	}), nil
}

func (c *Copy) update(ctx context.Context, how strictness) error {
	if err := os.MkdirAll(c.Root, 0o755); err != nil {
		return err
	}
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
		return stamp{}, os.Symlink(e.link, c.abs(e.path))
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
