// Package sandbox lists a repository's inputs and keeps a throwaway copy of them.
package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/git"
	"gutcheck/internal/source"
)

// Ignored files past this size are linked rather than copied.
const largestCopied = 64 << 20

// Listing is everything in a repository that its tests may need.
type Listing struct {
	// Tree has the files that git knows of.
	Tree    *source.Tree
	entries []entry // each folder stands before its content
	// installed describes the installed packages, whose files are not listed.
	installed []string
	// linkedPackages holds the real folders of the packages that were installed as links.
	linkedPackages []string
	// suspects are the files in large folders that may hold secrets.
	suspects []string
	// caches describes the folders that were left out, and would not be if git knew of a file in them.
	caches []string
	// folders joins the names and stamps in each folder that was walked.
	folders folderStamps
}

type entry struct {
	path string
	mode fs.FileMode
	// link is a symbolic link's target: relative if it stays inside the copy, else absolute.
	link   string
	stamp  stamp
	digest digest
	// large is set for the link to an ignored folder that is too large to copy for nothing.
	large bool
}

// Names of tools' caches and outputs. They are not copied, and the copy keeps its own between probes.
var (
	alwaysCaches = []string{
		".git", "__pycache__", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".nyc_output",
		".gradle", ".kotlin", ".turbo", ".parcel-cache", ".DS_Store", ".coverage", ".eslintcache", ".gauntlet",
	}
	ignoredCaches = []string{"coverage", "htmlcov", ".cache", ".idea", ".next", ".terraform"}
	// scratchCaches are not copied either, and save too little to be kept. They may hold the names of tests.
	scratchCaches = []string{".pytest_cache"}
	// buildFolders maps a folder's name to the files beside which it is a build folder.
	buildFolders = map[string][]string{
		"target": {"Cargo.toml", "pom.xml"},
		"build":  {"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"},
	}
)

// node is an entry as a scan finds it. The zero node is something left out.
type node struct {
	entry
	// known is set for a file that git knows of, and installed describes the packages behind a link.
	known     bool
	installed []string
	linkedTo  string
	suspects  []string
	cache     string
	content   []node
}

// scanner is one walk of the user's tree.
type scanner struct {
	*Listing
	walkers  *walkers
	spelling git.Spelling
	// staysLinked, if set, picks folders to link in place of listing them.
	staysLinked func(dir string) bool
	// omitsSettledAt, if set, leaves out the files that were settled then.
	omitsSettledAt time.Time
}

// Scan lists the repository at root. known are the paths that git tracks or would track.
func Scan(root string, known []string) (*Listing, error) {
	listing := &Listing{Tree: source.NewTree(root, known), entries: make([]entry, 0, len(known)+len(known)/4)}
	if err := (scanner{Listing: listing, spelling: git.SpellingOf(root, known)}).all(); err != nil {
		return nil, err
	}
	return listing, nil
}

func (s scanner) all() error {
	var top node
	s.walkers = newWalkers()
	if err := errors.Join(s.folder(".", &top), s.walkers.Wait()); err != nil {
		return fmt.Errorf("list the repository's files: %w", err)
	}
	if present := s.add(top.content, make([]string, 0, cap(s.entries))); s.omitsSettledAt.IsZero() {
		s.Tree = source.NewTree(s.Tree.Root, present)
	}
	if err := s.addOuterPackages(); err != nil {
		return fmt.Errorf("list the packages above the repository: %w", err)
	}
	return nil
}

// add lists the nodes, in an order that does not depend on the walk's, and appends their known files to present.
func (l *Listing) add(nodes []node, present []string) []string {
	for _, found := range nodes {
		if found.path != "" {
			l.entries, l.installed = append(l.entries, found.entry), append(l.installed, found.installed...)
		}
		l.suspects = append(l.suspects, found.suspects...)
		if found.linkedTo != "" {
			l.linkedPackages = append(l.linkedPackages, found.linkedTo)
		}
		if found.cache != "" {
			l.caches = append(l.caches, found.cache)
		}
		if found.known {
			present = append(present, found.path)
		}
		present = l.add(found.content, present)
	}
	return present
}

func (s scanner) folder(dir string, into *node) error {
	children, err := readFolder(s.Tree.Abs(dir))
	if err != nil && !unreachable(err) {
		return err
	}
	has := func(names ...string) bool { return dir != "." && holds(children, names...) }
	switch {
	case has("pyvenv.cfg", "conda-meta"):
		*into = s.pythonEnvironment(dir)
		return nil
	case has(".git") && s.isIgnoredWorkTree(dir):
		return nil
	}
	children = slices.DeleteFunc(children, func(each child) bool {
		return slices.Contains(alwaysCaches, each.name) || slices.Contains(scratchCaches, each.name)
	})
	s.folders.add(dir, children)
	if !s.omitsSettledAt.IsZero() {
		children = slices.DeleteFunc(children, func(each child) bool {
			return isSettled(each.mode, each.stamp, s.omitsSettledAt) && each.stamp.Size <= largestCopied
		})
	}
	*into = node{entry: entry{path: dir, mode: fs.ModeDir}, content: make([]node, len(children))}
	for i, each := range children {
		if err := s.child(s.spelling.Of(below(dir, each.name)), each, &into.content[i]); err != nil && !unreachable(err) {
			return err
		}
	}
	return nil
}

// unreachable is true of a file that vanished or that this user, and so the tests, cannot read.
func unreachable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

// pythonEnvironment is linked as a whole.
func (l *Listing) pythonEnvironment(dir string) node {
	found := l.linkTo(dir)
	for _, pattern := range []string{"lib/*/site-packages", "Lib/site-packages"} {
		folders, _ := fs.Glob(os.DirFS(l.Tree.Abs(dir)), pattern)
		for _, folder := range folders {
			found.installed = append(found.installed, l.describeInstalled(path.Join(dir, folder))...)
		}
	}
	return found
}

func (l *Listing) isIgnoredWorkTree(dir string) bool {
	return !l.Tree.Has(dir) && strings.Contains(string(l.Tree.Read(path.Join(dir, ".git"))), "/worktrees/")
}

func (s scanner) child(name string, found child, into *node) error {
	switch {
	case s.isCache(name):
		if found.mode.IsDir() {
			into.cache = fmt.Sprint(name, found.stamp)
		}
	case found.name == "node_modules" && isFolder(s.Tree.Abs(name)) && !s.holdsFixtures(name):
		return s.walkers.visit(func() error { return s.packages(name, into) })
	case found.mode.IsDir() && s.staysLinked != nil && s.staysLinked(name):
		*into = s.linkTo(name)
	case found.mode.IsDir() && s.isTopIgnored(name):
		return s.walkers.visit(func() error { return s.ignoredFolder(name, into) })
	case found.mode.IsDir():
		return s.walkers.visit(func() error { return s.folder(name, into) })
	case found.mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(s.Tree.Abs(name))
		into.entry = entry{path: name, mode: fs.ModeSymlink, link: s.redirect(name, target)}
		return err
	case found.mode.IsRegular():
		into.entry, into.known = entry{path: name, mode: found.mode, stamp: found.stamp}, s.Tree.Has(name)
		if found.stamp.Size > largestCopied && !into.known {
			into.mode, into.link, into.installed = fs.ModeSymlink, s.Tree.Abs(name), s.describeInstalled(name)
		}
	}
	return nil
}

// holdsFixtures tells a small, committed node_modules that tests look into from installed packages.
func (l *Listing) holdsFixtures(dir string) bool {
	return len(l.Tree.Under(dir)) > 0 && !l.Tree.Has(path.Join(path.Dir(dir), "package.json"))
}

func (l *Listing) isCache(name string) bool {
	base := path.Base(name)
	if slices.Contains(alwaysCaches, base) {
		return true
	}
	markers, isBuild := buildFolders[base]
	if !isBuild && !slices.Contains(ignoredCaches, base) {
		return false
	}
	if isBuild {
		besideMarker := func(marker string) bool { return l.Tree.Has(path.Join(path.Dir(name), marker)) }
		isModule := func(marker string) bool { return l.Tree.Has(path.Join(name, marker)) }
		return slices.ContainsFunc(markers, besideMarker) && !slices.ContainsFunc(markers, isModule) &&
			(base == "target" || len(l.Tree.Under(name)) == 0)
	}
	return !l.Tree.Has(name) && len(l.Tree.Under(name)) == 0
}

// redirect makes a link into the repository lead into the copy, and one out of it lead where it did.
func (l *Listing) redirect(name, target string) string {
	from := filepath.Dir(l.Tree.Abs(name))
	if !filepath.IsAbs(target) {
		target = filepath.Join(from, target)
	}
	if inside, err := filepath.Rel(l.Tree.Root, target); err != nil || !filepath.IsLocal(inside) {
		return target
	}
	relative, _ := filepath.Rel(from, target)
	return relative
}

// describeInstalled returns what stands for a linked file or folder in the fingerprint: nothing, if it is gone.
func (l *Listing) describeInstalled(name string) []string {
	info, err := os.Stat(l.Tree.Abs(name))
	if err != nil {
		return nil
	}
	return []string{fmt.Sprint(name, info.Size(), info.ModTime().UnixNano())}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
