package ambient

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// mostFiles bounds the walk, since a link may lead to a data set or a home folder.
const mostFiles = 50_000

// caches change whenever their tool runs, and no test loads them.
var caches = []string{".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".gradle", ".kotlin", ".cache", ".idea", ".DS_Store"}

// dependencies is a walk of the code that lies outside the repository, and of what that links to in its turn.
type dependencies struct {
	root   string
	seen   map[string]bool
	stamps []string
}

func (d *dependencies) isFull() bool { return len(d.stamps) >= mostFiles }

func (d *dependencies) addAll(paths []string) {
	for _, path := range paths {
		resolved, err := filepath.EvalSymlinks(path)
		if inside, _ := filepath.Rel(d.root, resolved); err == nil && !filepath.IsLocal(inside) && !isInstalled(resolved) {
			_ = filepath.WalkDir(resolved, d.visit) // visit returns no error
		}
	}
}

// isInstalled is true of a package from a registry, which changes only by being installed again.
func isInstalled(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool {
		return part == "node_modules" || part == "site-packages" || part == "dist-packages"
	})
}

func (d *dependencies) visit(path string, entry fs.DirEntry, err error) error {
	if d.isFull() {
		return fs.SkipAll
	}
	if err != nil {
		return nil //nolint:nilerr // tests cannot read it either
	}
	skip := d.seen[path] || path == d.root || slices.Contains(caches, entry.Name())
	d.seen[path] = true
	switch {
	case entry.IsDir() && (skip || isOutput(path)):
		return fs.SkipDir
	case skip:
	case entry.IsDir() && entry.Name() == "node_modules":
		for _, installed := range slices.Concat(glob(path, "[^.@]*"), glob(path, "@*/*")) {
			d.stamps = append(d.stamps, stamp(filepath.Join(installed, "package.json")))
			d.addAll([]string{installed})
		}
		return fs.SkipDir
	case entry.Type()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(path)
		d.stamps = append(d.stamps, path+" "+target)
		d.addAll([]string{path})
	case entry.Type().IsRegular():
		d.stamps = append(d.stamps, stamp(path))
		if slices.Contains(manifests, entry.Name()) {
			d.addAll(declaredIn(path))
		}
	}
	return nil
}

// isOutput is true of what a dependency's build makes from its source, and of its own Python environment.
func isOutput(dir string) bool {
	marks := []string{"pyvenv.cfg"}
	switch filepath.Base(dir) {
	case "target":
		marks = []string{"../Cargo.toml", "../pom.xml"}
	case "build":
		marks = []string{"../build.gradle", "../build.gradle.kts", "../settings.gradle", "../settings.gradle.kts"}
	}
	return slices.ContainsFunc(marks, func(mark string) bool { return stamp(filepath.Join(dir, mark)) != "" })
}
