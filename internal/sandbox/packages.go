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

// packages lists a node_modules as a folder of links: copying it would be slow, and one link to all of it
// would lead workspace packages, and tools' caches, back to the user's tree.
func (l *Listing) packages(dir string, into *node) error {
	children, err := os.ReadDir(l.Tree.Abs(dir))
	if unreachable(err) {
		return nil
	} else if err != nil {
		return err
	}
	*into = node{entry: entry{path: dir, mode: fs.ModeDir}, content: make([]node, len(children))}
	for i, each := range children {
		name := below(dir, each.Name())
		switch {
		case isPackageCache(name):
		case each.IsDir() && (strings.HasPrefix(each.Name(), "@") || each.Name() == ".bin"):
			if err := l.packages(name, &into.content[i]); err != nil {
				return err
			}
		default:
			into.content[i] = l.packageLink(name, each)
		}
	}
	return nil
}

func (l *Listing) packageLink(name string, found fs.DirEntry) node {
	linkedTo := ""
	if found.Type()&fs.ModeSymlink != 0 {
		target, _ := filepath.EvalSymlinks(l.Tree.Abs(name))
		inside, err := filepath.Rel(l.Tree.Root, target)
		if err == nil && filepath.IsLocal(inside) && !strings.Contains(inside, "node_modules") {
			return node{entry: entry{path: name, mode: fs.ModeSymlink, link: l.redirect(name, target)}}
		}
		if !strings.Contains(target, "node_modules") {
			linkedTo = target
		}
	}
	return node{entry: entry{path: name, mode: fs.ModeSymlink, link: l.Tree.Abs(name)}, installed: l.describeInstalled(name), linkedTo: linkedTo}
}
