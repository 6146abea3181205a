package sandbox

import (
	"path/filepath"

	"gutcheck/internal/confine"
	"gutcheck/internal/store"
)

// Confine opens the jail for the processes that work in the copy. It lasts until the copy is closed.
func (c *Copy) Confine(access confine.Access) (jail *confine.Jail, err error) {
	c.jail, err = confine.Open(confine.Places{
		Repo: c.repo.Root, Work: c.home, Home: c.privateHome(), Temp: c.Temp, Private: []string{filepath.Dir(c.Root), c.State},
		Cache: c.Cache, Shared: filepath.Join(store.CacheDir(), "jvm"),
		Uses: func(names ...string) bool { return len(c.listing.Tree.Named(names...)) > 0 },
	}, access)
	return c.jail, err
}

func (c *Copy) privateHome() string { return filepath.Join(c.home, "home") }
