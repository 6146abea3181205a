package sandbox

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gutcheck/internal/link"
)

// largestScript bounds the files of a Python environment that are searched for the repository's path.
const largestScript = 256 << 10

// ShareInstalled makes the repository's installed packages usable in another checkout of it, at dir. Workspace
// links and editable installs lead to that checkout's own source, and what is added hides itself from git.
func (l *Listing) ShareInstalled(dir string) error {
	var errs []error
	for _, e := range l.entries {
		target := filepath.Join(dir, filepath.FromSlash(e.path))
		if _, err := os.Lstat(target); err == nil || !isFolder(filepath.Dir(target)) {
			continue
		}
		inPackages := strings.Contains("/"+e.path, "/node_modules/")
		switch {
		case e.mode.IsDir() && path.Base(e.path) == "node_modules":
			errs = append(errs, makeHidden(target))
		case inPackages && e.mode.IsDir():
			errs = append(errs, os.Mkdir(target, 0o755))
		case inPackages && e.link != "" && path.Base(e.path) != ".gitignore":
			errs = append(errs, link.Make(e.link, target, l.Tree.Abs(e.path)))
		case e.link == l.Tree.Abs(e.path) && l.Tree.Read(path.Join(e.path, "pyvenv.cfg")) != nil:
			errs = append(errs, makeHidden(target), l.mirrorEnvironment(e.link, target, dir))
		}
	}
	return errors.Join(errs...)
}

func makeHidden(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644)
}

// mirrorEnvironment links each package of a Python environment, and rewrites the scripts and path files
// that name the repository.
func (l *Listing) mirrorEnvironment(from, to, checkout string) error {
	return filepath.WalkDir(from, func(name string, child fs.DirEntry, err error) error {
		target := to + strings.TrimPrefix(name, from)
		switch {
		case err != nil || name == from || name == filepath.Join(from, ".gitignore"):
			return err
		case child.IsDir() && filepath.Base(filepath.Dir(name)) == "site-packages":
			if child.Name() == "__pycache__" { // it may hold a finder compiled with the old path
				return fs.SkipDir
			}
			if err := link.Make(name, target, name); err != nil {
				return err
			}
			return fs.SkipDir
		case child.IsDir():
			return os.Mkdir(target, 0o755)
		case child.Type()&fs.ModeSymlink != 0:
			leadsTo, err := os.Readlink(name)
			return errors.Join(err, link.Make(leadsTo, target, name))
		}
		info, err := child.Info()
		if err != nil || info.Size() > largestScript {
			return errors.Join(err, link.Make(name, target, name))
		}
		content, err := os.ReadFile(name)
		if bytes.IndexByte(content, 0) < 0 {
			content = bytes.ReplaceAll(content, []byte(l.Tree.Root), []byte(checkout))
		}
		return errors.Join(err, os.WriteFile(target, content, info.Mode().Perm()))
	})
}
