package sandbox

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"

	"gutcheck/internal/secret"
)

// An ignored folder with more than this to copy is linked as a whole.
const mostFilesCopied, mostBytesCopied = 10_000, 256 << 20

// mostTopFiles bounds the files at the top of such a folder that are searched for secrets whatever their names.
const mostTopFiles = 200

// survey is one walk of an ignored folder, which keeps nothing for each file.
type survey struct {
	*Listing
	top     string
	walkers *walkers
	stamps  folderStamps

	mutex        sync.Mutex
	files, bytes int64
	suspects     []string
}

// isTopIgnored reports whether git knows nothing in a folder, and something beside it. A nested repository is known.
func (l *Listing) isTopIgnored(dir string) bool {
	parent := path.Dir(dir)
	return len(l.Tree.Under(dir)) == 0 && !l.Tree.Has(dir) && len(l.Tree.Under(parent)) > 0 && !l.Tree.Has(parent+"/")
}

func (s scanner) ignoredFolder(dir string, into *node) error {
	walk := &survey{Listing: s.Listing, top: dir, walkers: newWalkers()}
	if err := errors.Join(walk.folder(dir), walk.walkers.Wait()); err != nil {
		return err
	}
	if walk.files <= mostFilesCopied && walk.bytes <= mostBytesCopied {
		return s.folder(dir, into)
	}
	*into = node{
		entry:     entry{path: dir, mode: fs.ModeSymlink, link: s.Tree.Abs(dir), large: true},
		installed: []string{walk.stamps.String()}, suspects: slices.Sorted(slices.Values(walk.suspects)),
	}
	return nil
}

func (s *survey) folder(dir string) error {
	children, err := readFolder(s.Tree.Abs(dir))
	if err != nil && !unreachable(err) {
		return err
	}
	if holds(children, "pyvenv.cfg", "conda-meta") || holds(children, ".git") && s.isIgnoredWorkTree(dir) {
		return nil
	}
	var files, bytes int64
	var suspects []string
	s.stamps.add(dir, children)
	for i, each := range children {
		if each.mode.IsDir() {
			if name := below(dir, each.name); each.name != "node_modules" && !s.isCache(name) {
				err = errors.Join(err, s.walkers.visit(func() error { return s.folder(name) }))
			}
			continue
		}
		if files++; each.stamp.Size <= largestCopied {
			bytes += each.stamp.Size
		}
		if dir == s.top && i < mostTopFiles || secret.IsMadeForSecrets(each.name) {
			suspects = append(suspects, below(dir, each.name))
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.files, s.bytes, s.suspects = s.files+files, s.bytes+bytes, append(s.suspects, suspects...)
	if unreachable(err) {
		return nil
	}
	return err
}

func holds(children []child, names ...string) bool {
	return slices.ContainsFunc(children, func(each child) bool { return slices.Contains(names, each.name) })
}
