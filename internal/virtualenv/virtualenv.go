// Package virtualenv finds the virtual environments of a Python project.
package virtualenv

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

var usualEnvironments = []string{".venv", "venv", "env"}

// In returns the virtual environments directly in a folder, those with the usual names first.
func In(folder string) []string {
	names := slices.Clone(usualEnvironments)
	entries, _ := os.ReadDir(folder) // a folder that cannot be read has none
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !slices.Contains(names, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	var found []string
	for _, name := range names {
		for _, mark := range []string{"pyvenv.cfg", "conda-meta"} {
			if _, err := os.Stat(filepath.Join(folder, name, mark)); err == nil {
				found = append(found, filepath.Join(folder, name))
			}
		}
	}
	return found
}

// Managed returns the environments that uv, Poetry or Pipenv keep elsewhere for a project.
func Managed(tree *source.Tree, dir string) []string {
	var found []string
	if environment := os.Getenv("UV_PROJECT_ENVIRONMENT"); environment != "" && tree.Has(path.Join(dir, "pyproject.toml")) {
		if !filepath.IsAbs(environment) {
			environment = filepath.Join(tree.Abs(dir), environment)
		}
		found = append(found, environment)
	}
	if tree.Has(path.Join(dir, "pyproject.toml")) {
		cache, _ := os.UserCacheDir()
		cache = cmp.Or(os.Getenv("POETRY_CACHE_DIR"), filepath.Join(cache, "pypoetry"))
		home := cmp.Or(os.Getenv("POETRY_VIRTUALENVS_PATH"), filepath.Join(cache, "virtualenvs"))
		found = append(found, environmentsFor(home, tree.Abs(dir))...)
	}
	if pipfile := path.Join(dir, "Pipfile"); tree.Has(pipfile) {
		home, _ := os.UserHomeDir()
		home = cmp.Or(os.Getenv("WORKON_HOME"), filepath.Join(home, ".local", "share", "virtualenvs"))
		found = append(found, environmentsFor(home, tree.Abs(pipfile))...)
	}
	return found
}

// environmentsFor finds environments by the hash of a path, which both Poetry and Pipenv put in their names.
func environmentsFor(home, project string) []string {
	sum := sha256.Sum256([]byte(project))
	mark := "-" + base64.URLEncoding.EncodeToString(sum[:6])
	entries, _ := os.ReadDir(home) // the tool is not in use
	var found []string
	for _, entry := range entries {
		if strings.Contains(entry.Name(), mark) {
			found = append(found, filepath.Join(home, entry.Name()))
		}
	}
	return found
}
