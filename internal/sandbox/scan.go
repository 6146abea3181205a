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
}

type entry struct {
	path string
	mode fs.FileMode
	// link is a symbolic link's target: relative if it stays inside the copy, else absolute.
	link   string
	stamp  stamp
	digest digest
}

// Names of tools' caches and outputs. They are not copied, and the copy keeps its own between probes.
var (
	alwaysCaches = []string{
		".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".nyc_output",
		".gradle", ".kotlin", ".turbo", ".parcel-cache", ".DS_Store", ".coverage", ".eslintcache", ".gauntlet",
	}
	ignoredCaches = []string{"coverage", "htmlcov", ".cache", ".idea", ".next", ".terraform"}
	// buildFolders maps a folder's name to the files beside which it is a build folder.
	buildFolders = map[string][]string{
		"target": {"Cargo.toml", "pom.xml"},
		"build":  {"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"},
	}
)

// Scan lists the repository at root. known are the paths that git tracks or would track.
func Scan(root string, known []string) (*Listing, error) {
	listing := &Listing{Tree: source.NewTree(root, known)}
	if err := listing.scanFolder("."); err != nil {
		return nil, fmt.Errorf("list the repository's files: %w", err)
	}
	var present []string
	for _, e := range listing.entries {
		if e.mode.IsRegular() && listing.Tree.Has(e.path) {
			present = append(present, e.path)
		}
	}
	listing.Tree = source.NewTree(root, present)
	return listing, nil
}

func (l *Listing) scanFolder(dir string) error {
	children, err := os.ReadDir(l.Tree.Abs(dir))
	if err != nil && !unreachable(err) {
		return err
	}
	if dir != "." && l.standsApart(dir, children) {
		return nil
	}
	if dir != "." {
		l.entries = append(l.entries, entry{path: dir, mode: fs.ModeDir})
	}
	for _, child := range children {
		if err := l.scanChild(path.Join(dir, child.Name()), child); err != nil && !unreachable(err) {
			return err
		}
	}
	return nil
}

// unreachable is true of a file that vanished or that this user, and so the tests, cannot read.
func unreachable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

// standsApart links a Python environment as a whole, and leaves out an ignored checkout of another work tree.
func (l *Listing) standsApart(dir string, children []fs.DirEntry) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == name })
	}
	if has("pyvenv.cfg") || has("conda-meta") {
		l.entries = append(l.entries, entry{path: dir, mode: fs.ModeSymlink, link: l.Tree.Abs(dir)})
		for _, pattern := range []string{"lib/*/site-packages", "Lib/site-packages"} {
			folders, _ := fs.Glob(os.DirFS(l.Tree.Abs(dir)), pattern)
			for _, folder := range folders {
				l.noteInstalled(path.Join(dir, folder))
			}
		}
		return true
	}
	if !has(".git") || l.Tree.Has(dir) {
		return false
	}
	return strings.Contains(string(l.Tree.Read(path.Join(dir, ".git"))), "/worktrees/")
}

func (l *Listing) scanChild(name string, child fs.DirEntry) error {
	switch {
	case l.isCache(name):
		return nil
	case child.Name() == "node_modules" && isFolder(l.Tree.Abs(name)) && !l.holdsFixtures(name):
		return l.scanPackages(name)
	case child.IsDir():
		return l.scanFolder(name)
	case child.Type()&fs.ModeSymlink != 0:
		target, err := os.Readlink(l.Tree.Abs(name))
		l.entries = append(l.entries, entry{path: name, mode: fs.ModeSymlink, link: l.redirect(name, target)})
		return err
	case !child.Type().IsRegular():
		return nil
	}
	info, err := child.Info()
	if err != nil {
		return err
	}
	found := entry{path: name, mode: info.Mode().Perm(), stamp: stampOf(info)}
	if info.Size() > largestCopied && !l.Tree.Has(name) {
		found.mode, found.link = fs.ModeSymlink, l.Tree.Abs(name)
		l.noteInstalled(name)
	}
	l.entries = append(l.entries, found)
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

func (l *Listing) noteInstalled(name string) {
	if info, err := os.Stat(l.Tree.Abs(name)); err == nil {
		l.installed = append(l.installed, fmt.Sprint(name, info.Size(), info.ModTime().UnixNano()))
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
