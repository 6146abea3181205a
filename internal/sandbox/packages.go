package sandbox

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// packageCaches are the folders in node_modules that tools write to.
var packageCaches = []string{".cache", ".vite", ".vite-temp", ".vitest", ".tmp"}

func isPackageCache(name string) bool {
	return path.Base(path.Dir(name)) == "node_modules" && slices.Contains(packageCaches, path.Base(name))
}

// scanPackages lists a node_modules as a folder of links: copying it would be slow, and one link to all of it
// would lead workspace packages, and tools' caches, back to the user's tree.
func (l *Listing) scanPackages(dir string) error {
	children, err := os.ReadDir(l.Tree.Abs(dir))
	if err != nil {
		return err
	}
	l.entries = append(l.entries, entry{path: dir, mode: fs.ModeDir})
	for _, child := range children {
		name := path.Join(dir, child.Name())
		switch {
		case isPackageCache(name):
		case child.IsDir() && (strings.HasPrefix(child.Name(), "@") || child.Name() == ".bin"):
			if err := l.scanPackages(name); err != nil {
				return err
			}
		default:
			l.entries = append(l.entries, entry{path: name, mode: fs.ModeSymlink, link: l.packageTarget(name, child)})
		}
	}
	return nil
}

func (l *Listing) packageTarget(name string, child fs.DirEntry) string {
	if child.Type()&fs.ModeSymlink != 0 {
		target, _ := filepath.EvalSymlinks(l.Tree.Abs(name))
		inside, err := filepath.Rel(l.Tree.Root, target)
		if err == nil && filepath.IsLocal(inside) && !strings.Contains(inside, "node_modules") {
			return l.redirect(name, target)
		}
	}
	l.noteInstalled(name)
	return l.Tree.Abs(name)
}
