package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/link"
)

// mostBeside keeps a checkout in a crowded folder, such as /tmp, from costing a link for each entry.
const mostBeside = 1000

// linkBeside lets tests read the folders beside the repository, where confinement keeps them from writing there.
// Files and hidden folders are left out: tools look upwards for their settings, which may lead back to the user's tree.
func (c *Copy) linkBeside(clean bool) {
	here, there := filepath.Dir(c.Root), filepath.Dir(c.repo.Root)
	if clean {
		old, _ := os.ReadDir(here)
		for _, each := range old {
			if each.Type()&fs.ModeSymlink != 0 {
				_ = os.Remove(filepath.Join(here, each.Name()))
			}
		}
		c.beside = nil
		if c.jail != nil && c.jail.Confines() && there != c.repo.Root {
			c.beside = slices.DeleteFunc(foldersIn(there), func(name string) bool { return strings.EqualFold(name, filepath.Base(c.Root)) })
		}
	}
	for _, name := range c.beside {
		folder := filepath.Join(there, name)
		_ = link.Make(folder, filepath.Join(here, name), folder) // it is there already
	}
}

func foldersIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // what this user cannot list, the tests seldom name
	for _, each := range entries {
		name := each.Name()
		if !strings.HasPrefix(name, ".") && name != "node_modules" && !each.Type().IsRegular() && isFolder(filepath.Join(dir, name)) {
			names = append(names, name)
		}
	}
	if len(names) > mostBeside {
		return nil
	}
	return names
}
