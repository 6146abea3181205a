package sandbox

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"gutcheck/internal/git"
	"gutcheck/internal/source"
)

// isSettled is false of a file that was written within one tick of the file system's clock before it was listed, as
// it may change again and keep its stamp.
func isSettled(mode fs.FileMode, at stamp, listed time.Time) bool {
	return mode.IsRegular() && max(nextTick(at.Modified), nextTick(at.Changed)) < listed.UnixNano()
}

// nextTick is a time by which the clock that gave this one has moved on. FAT's ticks every two seconds, and those that
// give fractions of a second at least every 16 ms.
func nextTick(nanoseconds int64) int64 {
	if nanoseconds%int64(time.Second) == 0 {
		return nanoseconds + int64(2*time.Second)
	}
	return nanoseconds + int64(100*time.Millisecond)
}

// folderStamps joins the stamps of the files in many folders, in a way that does not depend on the folders' order.
type folderStamps struct {
	mutex sync.Mutex
	sum   [sha256.Size]byte
}

func (f *folderStamps) add(dir string, children []child) {
	hash, record, hasFiles := sha256.New(), []byte(dir), false
	for _, each := range children {
		if !each.mode.IsDir() {
			record = each.stamp.appendTo(append(append(record, 0), each.name...))
			hash.Write(record)
			record, hasFiles = record[:0], true
		}
	}
	if hasFiles {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		subtle.XORBytes(f.sum[:], f.sum[:], hash.Sum(nil))
	}
}

func (f *folderStamps) String() string { return hex.EncodeToString(f.sum[:]) }

// Stamps is the same for as long as no listed file is touched. It reads only those that Hash did not, and that were
// not settled when the first of the listings to be compared was made.
func (l *Listing) Stamps(firstListed time.Time) string {
	hash := sha256.New()
	for i := range l.entries {
		e := &l.entries[i]
		if isSettled(e.mode, e.stamp, firstListed) {
			continue
		}
		content := e.digest
		if e.mode.IsRegular() && content == (digest{}) {
			content = hashFile(l.Tree.Abs(e.path))
		}
		fmt.Fprintf(hash, "%s\x00%s\x00%s", e.path, e.link, content[:])
	}
	fmt.Fprint(hash, &l.folders, l.installed, l.caches)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Glance returns the Stamps and the Links of a new Scan of the tree. It is quicker, as it keeps nothing for a settled file.
func Glance(tree *source.Tree, firstListed time.Time) (stamps string, links []string, err error) {
	listing := &Listing{Tree: tree}
	err = scanner{Listing: listing, spelling: git.SpellingOf(tree.Root, tree.Paths), omitsSettledAt: firstListed}.all()
	return listing.Stamps(firstListed), listing.Links(), err
}
