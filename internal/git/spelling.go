package git

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Spelling gives each file and folder one name where the file system ignores case, as on macOS and Windows.
// There the disk and git's index may spell a name in different ways. The nil Spelling changes nothing.
type Spelling map[string]string

// SpellingOf learns from paths of the work tree at root. The first spelling of each name holds.
func SpellingOf(root string, paths []string) Spelling {
	if _, err := os.Lstat(filepath.Join(root, ".GIT")); err != nil {
		return nil
	}
	spelling := make(Spelling, len(paths))
	for _, name := range paths {
		for ; name != "." && spelling[fold(name)] == ""; name = path.Dir(name) {
			spelling[fold(name)] = path.Base(name)
		}
	}
	return spelling
}

// fold also joins accents, which macOS may store apart from their letters.
func fold(name string) string { return strings.ToLower(norm.NFC.String(strings.TrimSuffix(name, "/"))) }

// Of respells a path.
func (s Spelling) Of(name string) string {
	if s == nil {
		return name
	}
	parts, end := strings.Split(name, "/"), 0
	for i, part := range parts {
		end += len(part)
		if known := s[fold(name[:end])]; known != "" && part != "" {
			parts[i] = known
		}
		end++
	}
	return strings.Join(parts, "/")
}

// Extend adds the respelt form of each path that has one. The path stays, since a commit may know the file by it.
func (s Spelling) Extend(paths []string) []string {
	paths = paths[:len(paths):len(paths)]
	for _, name := range paths {
		if respelt := s.Of(name); respelt != name {
			paths = append(paths, respelt)
		}
	}
	return paths
}
