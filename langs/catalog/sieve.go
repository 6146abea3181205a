package catalog

import (
	"encoding/binary"
	"slices"
	"sync"

	"gutcheck/internal/source"
	"gutcheck/internal/store"
)

// sieve is a Bloom filter of one file's words, by which a search passes over all but one in a thousand of the
// files that lack a word.
type sieve []byte

const sieveBytesPerWord, sieveBitsSet = 2, 6

func newSieve(words []uint32) sieve {
	s := make(sieve, sieveBytesPerWord*max(len(words), 8))
	for _, word := range words {
		for _, bit := range s.bits(word) {
			s[bit/8] |= 1 << (bit % 8)
		}
	}
	return s
}

func (s sieve) bits(word uint32) (bits [sieveBitsSet]uint64) {
	state := uint64(word)
	for i := range bits {
		state = state*6364136223846793005 + 1442695040888963407 // Knuth's generator for MMIX
		bits[i] = (state >> 32) * uint64(8*len(s)) >> 32
	}
	return bits
}

func (s sieve) mayHold(words []uint32) bool {
	for _, word := range words {
		for _, bit := range s.bits(word) {
			if s[bit/8]&(1<<(bit%8)) == 0 {
				return false
			}
		}
	}
	return true
}

// Memory lets a search of many files read only those that changed since an earlier one.
type Memory struct {
	// File keeps the sieves, each as its content's digest, its length and itself.
	File string
	// Digests returns those of the tree's Paths, in their order.
	Digests func() []source.Digest
}

// sieves holds one for each of the tree's Paths, once it was needed.
type sieves struct {
	sync.Mutex
	of []sieve
	// digests are of the content that each was made from, which an edit may have changed since the tree was listed.
	digests []source.Digest
}

// sift returns those of the paths that may hold all of the words.
func (c *Catalog) sift(paths []string, words []uint32) []string {
	type sievesKey struct{}
	all := source.Cached(c.Tree, sievesKey{}, func() *sieves { return c.Memory.recall(len(c.Tree.Paths)) })
	all.Lock()
	defer all.Unlock()
	positions := make([]int, len(paths))
	Each(paths, func(i int, path string) {
		var found bool
		if positions[i], found = slices.BinarySearch(c.Tree.Paths, path); !found {
			positions[i] = -1
		}
	})
	lacking := slices.DeleteFunc(slices.Clone(positions), func(at int) bool { return at < 0 || all.of[at] != nil })
	slices.Sort(lacking)
	Each(slices.Compact(lacking), func(_, at int) {
		content := c.Tree.Read(c.Tree.Paths[at])
		all.of[at], all.digests[at] = newSieve(hashWords(content)), source.DigestOf(content)
	})
	const worthKeeping = 100
	if len(lacking) >= worthKeeping {
		c.Memory.keep(all)
	}
	var passed []string
	for i, at := range positions {
		if at < 0 || all.of[at].mayHold(words) {
			passed = append(passed, paths[i])
		}
	}
	return passed
}

const sieveHeaderSize = len(source.Digest{}) + 4

func (m Memory) recall(files int) *sieves {
	all := &sieves{of: make([]sieve, files), digests: make([]source.Digest, files)}
	if m.File == "" {
		return all
	}
	kept := make(map[source.Digest]sieve, files)
	for rest := store.ReadSealed(m.File); len(rest) > sieveHeaderSize; {
		end := sieveHeaderSize + int(binary.LittleEndian.Uint32(rest[len(source.Digest{}):]))
		if end > len(rest) || end <= sieveHeaderSize {
			return all
		}
		kept[source.Digest(rest)], rest = rest[sieveHeaderSize:end], rest[end:]
	}
	for i, digest := range m.Digests() {
		all.of[i], all.digests[i] = kept[digest], digest
	}
	return all
}

func (m Memory) keep(all *sieves) {
	if m.File == "" {
		return
	}
	size := sieveHeaderSize // and so room for the seal
	for _, s := range all.of {
		size += sieveHeaderSize + len(s)
	}
	content := make([]byte, 0, size)
	for i, s := range all.of {
		if s != nil {
			content = append(content, all.digests[i][:]...)
			content = append(binary.LittleEndian.AppendUint32(content, uint32(len(s))), s...)
		}
	}
	_ = store.WriteSealed(m.File, content) // without it the files are read again next time
}
