package sandbox

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/source"
)

type digest = source.Digest

// isSettled is false of a file that was written within one tick of the file system's clock before it was listed, as
// it may change again and keep its stamp.
func (e *entry) isSettled(listed time.Time) bool {
	const coarsestTick = 2 * time.Second
	return e.mode.IsRegular() && max(e.stamp.Modified, e.stamp.Changed) < listed.UnixNano()-int64(coarsestTick)
}

// Hash reads each file that changed since the last call for this repository.
func (l *Listing) Hash() {
	now := time.Now()
	isSettled := func(e *entry) bool { return e.isSettled(now) }
	path := filepath.Join(CacheDir(l.Tree.Root), "digests-2")
	remembered, settles := readLedger(path), false
	var group errgroup.Group
	group.SetLimit(2 * runtime.NumCPU())
	for i := range l.entries {
		e := &l.entries[i]
		if known, ok := remembered[e.path]; ok && known.Stamp == e.stamp {
			e.digest = known.Digest
		} else if e.mode.IsRegular() {
			settles = settles || isSettled(e)
			group.Go(func() error { e.digest = hashFile(l.Tree.Abs(e.path)); return nil })
		}
	}
	_ = group.Wait()
	if !settles {
		return
	}
	current := make(ledger, len(l.entries))
	for i := range l.entries {
		if e := &l.entries[i]; isSettled(e) {
			current[e.path] = ledgerEntry{e.stamp, e.digest}
		}
	}
	_ = current.write(path) // without it the files are read again next time
}

var buffers = sync.Pool{New: func() any { return new(make([]byte, 32<<10)) }}

func hashFile(path string) digest {
	file, err := os.Open(path)
	if err != nil {
		return digest{}
	}
	defer file.Close()
	hash, buffer := sha256.New(), buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	// A bare file would copy itself, with a new buffer each time.
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, *buffer); err != nil {
		return digest{}
	}
	return digest(hash.Sum(nil)[:16])
}

// Stamps is the same for as long as no listed file is touched. It reads only those that Hash did not, and that were
// not settled when the first of the listings to be compared was made.
func (l *Listing) Stamps(firstListed time.Time) string {
	hash := sha256.New()
	var record []byte
	for i := range l.entries {
		e := &l.entries[i]
		record = append(append(record[:0], e.path...), 0)
		record = e.stamp.appendTo(append(append(record, e.link...), 0))
		if e.mode.IsRegular() && !e.isSettled(firstListed) {
			content := e.digest
			if content == (digest{}) {
				content = hashFile(l.Tree.Abs(e.path))
			}
			record = append(record, content[:]...)
		}
		hash.Write(record)
	}
	fmt.Fprint(hash, l.installed, l.caches)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Fingerprint identifies the content of every listed file and the installed packages. Call Hash first.
// A file in replaced counts as having that content.
func (l *Listing) Fingerprint(replaced map[string][]byte) string {
	hash := sha256.New()
	var record []byte
	for _, e := range l.entries {
		if content, ok := replaced[e.path]; ok {
			e.digest = source.DigestOf(content)
		}
		if !e.mode.IsDir() {
			record = append(append(record[:0], e.path...), 0)
			record = append(append(record, e.link...), 0)
			record = append(append(record, e.digest[:]...), byte(e.mode&0o100))
			hash.Write(record)
		}
	}
	fmt.Fprint(hash, l.installed)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
