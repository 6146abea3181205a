package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/hooks/internal/client"
)

// Uses reports whether the project, or with Home the user, has files of a client's.
func (s Setup) Uses(c client.Client) bool {
	if s.Home != "" {
		return exists(s.userPath(c, c.UserMark))
	}
	return slices.ContainsFunc(c.Marks, func(mark string) bool { return exists(filepath.Join(s.Repo.Root, mark)) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// userPath places a file that is under the home folder by default.
func (s Setup) userPath(c client.Client, file string) string {
	rest, moves := strings.CutPrefix(file, c.Home.Replaces)
	if moved := os.Getenv(c.Home.Variable); moved != "" && moves {
		return filepath.Join(moved, rest)
	}
	return filepath.Join(s.Home, file)
}

// hookPath returns where a client looks for its hooks.
func (s Setup) hookPath(c client.Client) string {
	root, file := s.Repo.Root, c.File
	switch {
	case s.Home != "":
		return s.userPath(c, c.UserFile)
	case s.Local:
		file = c.LocalFile
	}
	if (c.FromMainTree || s.Local) && s.Repo.GitDir != s.Repo.CommonDir && filepath.Base(s.Repo.CommonDir) == ".git" {
		root = filepath.Dir(s.Repo.CommonDir)
	}
	return filepath.Join(root, file)
}

// inUse returns the file that holds a client's hooks today, if writing the one at path would hide it.
func inUse(c client.Client, path string) (string, client.Layout) {
	for _, name := range c.Hides {
		other := filepath.Join(filepath.Dir(path), name)
		content, err := os.ReadFile(other)
		if err != nil || exists(path) {
			continue
		}
		layout := c.Layout
		if doc, err := parseDocument(content, true); err != nil || doc.root.get("hooks").object() != nil {
			layout.Section, layout.Commented = "hooks", true
			return other, layout
		} else if filepath.Base(name) == filepath.Base(path) {
			return other, layout
		}
	}
	return path, c.Layout
}

// serverPath returns where a client looks for MCP servers, or "" if gutcheck does not edit that.
func (s Setup) serverPath(c client.Client) string {
	path := filepath.Join(s.Repo.Root, c.Servers.File)
	if s.Home != "" {
		path = s.userPath(c, c.Servers.UserFile)
	}
	switch {
	case s.Home == "" && c.Servers.File == "" || s.Home != "" && c.Servers.UserFile == "":
		return ""
	case !exists(path) && exists(path+"c"):
		return path + "c" // .jsonc
	}
	return path
}

func (s Setup) shown(path string) string {
	prefix, folder := "", s.Repo.Root
	if s.Home != "" {
		prefix, folder = "~/", s.Home
	}
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		return prefix + filepath.ToSlash(relative)
	}
	return path
}
