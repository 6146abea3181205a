package sandbox

import (
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Ignored lists the files, and the links, that git does not know of. Installed packages are not among them.
func (l *Listing) Ignored() []string { return append(l.ignoredEntries(), l.suspects...) }

func (l *Listing) ignoredEntries() []string {
	var files []string
	for i := range l.entries {
		if e := &l.entries[i]; !e.mode.IsDir() && !l.Tree.Has(e.path) && !strings.Contains(e.path, "node_modules/") {
			files = append(files, e.path)
		}
	}
	return files
}

// Links lists the absolute paths outside the repository to which its symbolic links and linked packages lead.
func (l *Listing) Links() []string {
	links := slices.Clone(l.linkedPackages)
	for i := range l.entries {
		if e := &l.entries[i]; filepath.IsAbs(e.link) && !source.Within(filepath.ToSlash(e.link), filepath.ToSlash(l.Tree.Root)) {
			links = append(links, e.link)
		}
	}
	return links
}
