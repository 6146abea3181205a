package sandbox

import (
	"errors"
	"sync"

	"gutcheck/internal/link"
)

// strictness is how much of what differs in the copy is put right.
type strictness int

const (
	removedOnly strictness = iota
	rewrittenToo
	addedToo
)

// comparison is one walk of the copy, which removes what is wrong in it.
type comparison struct {
	*Copy
	strictness strictness
	walkers    *walkers
	// right marks the entries that the copy already has, by their position in entries.
	right []bool

	mutex   sync.Mutex
	removed []string
}

// compare removes what is wrong in the copy, and returns the entries that it then lacks, each folder before its content.
func (c *Copy) compare(how strictness) ([]entry, error) {
	walk := &comparison{Copy: c, strictness: how, walkers: newWalkers(), right: make([]bool, len(c.entries))}
	err := errors.Join(walk.folder("."), walk.walkers.Wait())
	for _, name := range walk.removed {
		delete(c.written, name)
	}
	var missing []entry
	for i, isRight := range walk.right {
		if !isRight {
			missing = append(missing, c.entries[i])
		}
	}
	return missing, err
}

func (c *comparison) folder(dir string) error {
	children, err := readFolder(c.abs(dir))
	if err != nil {
		return err
	}
	for _, found := range children {
		name := below(dir, found.name)
		position, isWanted := c.positions[name]
		switch {
		case isWanted && c.matches(&c.entries[position], found):
			c.right[position] = true
			if found.mode.IsDir() {
				err = c.walkers.visit(func() error { return c.folder(name) })
			}
		case isWanted || (c.strictness == addedToo && !c.listing.isCache(name) && !isPackageCache(name)):
			err = c.remove(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) matches(want *entry, found child) bool {
	switch {
	case want.mode.IsDir():
		return found.mode.IsDir() && found.mode&0o700 == 0o700
	case c.strictness == removedOnly:
		return true
	case want.link != "":
		return link.Leads(c.abs(want.path), want.link)
	}
	return found.mode == want.mode && c.written[want.path] == ledgerEntry{found.stamp, want.digest}
}

func (c *comparison) remove(name string) error {
	c.mutex.Lock()
	c.removed = append(c.removed, name)
	c.mutex.Unlock()
	return removeAll(c.abs(name))
}
