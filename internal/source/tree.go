package source

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Tree is a read-only view of the user's repository. It is safe for concurrent use.
type Tree struct {
	Root string // absolute
	// Paths are the files that git tracks or would track, sorted, relative to Root, with forward slashes.
	Paths []string
	// Env is what the user's settings add to the environment of the tests.
	Env map[string]string

	cached sync.Map
}

// NewTree returns a view of the files at paths under root.
func NewTree(root string, paths []string) *Tree {
	sorted := slices.Clone(paths)
	slices.Sort(sorted)
	return &Tree{Root: root, Paths: slices.Compact(sorted)}
}

// Abs returns the absolute path of a file or folder.
func (t *Tree) Abs(name string) string { return filepath.Join(t.Root, filepath.FromSlash(name)) }

// Has reports whether name is one of Paths.
func (t *Tree) Has(name string) bool {
	_, found := slices.BinarySearch(t.Paths, name)
	return found
}

// Read returns a file's content, or nil if it cannot be read. The file need not be one of Paths.
func (t *Tree) Read(name string) []byte {
	content, err := os.ReadFile(t.Abs(name))
	if err != nil {
		return nil
	}
	return content
}

// Under returns the paths at any depth below dir; "." is the root.
func (t *Tree) Under(dir string) []string {
	if dir == "." {
		return t.Paths
	}
	prefix := dir + "/"
	rest := t.Paths[sort.SearchStrings(t.Paths, prefix):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i], prefix) })]
}

// Named returns the paths whose last element is one of names.
func (t *Tree) Named(names ...string) []string {
	var found []string
	for _, name := range t.Paths {
		if slices.Contains(names, name[strings.LastIndexByte(name, '/')+1:]) {
			found = append(found, name)
		}
	}
	return found
}

// Digest identifies a file's content.
type Digest [16]byte

// DigestOf returns the first half of the content's SHA-256.
func DigestOf(content []byte) Digest {
	sum := sha256.Sum256(content)
	return Digest(sum[:])
}

// Cached computes a value once for each tree and key. Give keys a private type, as for a context.
func Cached[T any](t *Tree, key any, compute func() T) T {
	once, ok := t.cached.Load(key)
	if !ok {
		once, _ = t.cached.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() T)()
}

// Within reports whether name is dir or lies below it; "." is the root.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}
