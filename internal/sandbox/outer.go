package sandbox

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gutcheck/internal/pnp"
)

// addOuterPackages lists, as part of the root's node_modules, what Node would find in the folders above the
// repository: a work tree inside a checkout runs its tests on the checkout's packages.
func (l *Listing) addOuterPackages() error {
	if len(l.Tree.Named("package.json")) == 0 {
		return nil
	}
	var isFolderByPath map[string]bool
	for up, dir := "../", l.Tree.Root; dir != filepath.Dir(dir); up, dir = up+"../", filepath.Dir(dir) {
		if !isFolder(l.Tree.Abs(up + "node_modules")) {
			continue
		}
		if isFolderByPath == nil {
			isFolderByPath = map[string]bool{".": true}
			for _, e := range l.entries {
				if strings.HasPrefix(e.path, "node_modules") {
					isFolderByPath[e.path] = e.mode.IsDir()
				}
			}
		}
		var outer node
		if err := l.packages(up+"node_modules", &outer); err != nil {
			return err
		}
		l.bringIn(outer, up, isFolderByPath)
	}
	return nil
}

// bringIn adds what no nearer package hides.
func (l *Listing) bringIn(outer node, up string, isFolderByPath map[string]bool) {
	content, name := outer.content, strings.TrimPrefix(outer.path, up)
	if _, isHidden := isFolderByPath[name]; name != "" && !isHidden && isFolderByPath[path.Dir(name)] {
		if outer.link != "" && !filepath.IsAbs(outer.link) {
			outer.link = l.redirect(name, filepath.Join(l.Tree.Abs(path.Dir(outer.path)), outer.link))
		}
		outer.path, outer.content, isFolderByPath[name] = name, nil, outer.mode.IsDir()
		l.add([]node{outer}, nil)
	}
	for _, inner := range content {
		l.bringIn(inner, up, isFolderByPath)
	}
}

// withMovedPackageMaps adds to an overlay Yarn's maps of packages, whose paths to its global cache are relative.
func (c *Copy) withMovedPackageMaps(overlay map[string][]byte) map[string][]byte {
	tree, moved := c.listing.Tree, map[string][]byte{}
	isOutside := func(onDisk string) bool {
		relative, err := filepath.Rel(tree.Root, onDisk)
		return err != nil || !filepath.IsLocal(relative)
	}
	for _, e := range c.listing.entries {
		if name := path.Base(e.path); e.mode.IsRegular() && (name == pnp.Script || name == pnp.Data) {
			if content, err := os.ReadFile(tree.Abs(e.path)); err == nil {
				moved[e.path] = pnp.Move(content, tree.Abs(path.Dir(e.path)), c.abs(path.Dir(e.path)), isOutside)
			}
		}
	}
	maps.Copy(moved, overlay)
	return moved
}
