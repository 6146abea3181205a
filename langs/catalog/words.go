package catalog

import (
	"hash/maphash"
	"slices"

	"gutcheck/internal/source"
)

type wordsKey string

// Mentions reports whether a word stands in a file, in code or not. It may rarely say yes in error.
func (c *Catalog) Mentions(path, word string) bool {
	words := source.Cached(c.Tree, wordsKey(path), func() []uint32 { return hashWords(c.Tree.Read(path)) })
	parts := hashWords([]byte(word)) // a name such as #count or `two words` is its parts
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part uint32) bool {
		_, found := slices.BinarySearch(words, part)
		return !found
	})
}

// Mentioning returns those of the files that mention a word.
func (c *Catalog) Mentioning(paths []string, word string) []string {
	mentions := make([]bool, len(paths))
	Each(paths, func(i int, path string) { mentions[i] = c.Mentions(path, word) })
	var found []string
	for i, path := range paths {
		if mentions[i] {
			found = append(found, path)
		}
	}
	return found
}

var seed = maphash.MakeSeed()

// hashWords keeps hashes and not text, so that a large repository's words fit in little memory.
func hashWords(content []byte) []uint32 {
	var hashes []uint32
	start := 0
	for i := 0; i <= len(content); i++ {
		if i < len(content) && isWordByte(content[i]) {
			continue
		}
		if i > start {
			hashes = append(hashes, uint32(maphash.Bytes(seed, content[start:i])))
		}
		start = i + 1
	}
	slices.Sort(hashes)
	return slices.Clone(slices.Compact(hashes))
}

func isWordByte(b byte) bool {
	return b == '_' || b == '$' || b >= 0x80 || ('0' <= b && b <= '9') || ('a' <= b|0x20 && b|0x20 <= 'z')
}
