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

// Hash reads each file that changed since the last call for this repository.
func (l *Listing) Hash() {
	now := time.Now()
	path := filepath.Join(CacheDir(l.Tree.Root), "digests-2")
	remembered, settles := readLedger(path), false
	var group errgroup.Group
	group.SetLimit(2 * runtime.NumCPU())
	for i := range l.entries {
		e := &l.entries[i]
		if known, ok := remembered[e.path]; ok && known.Stamp == e.stamp {
			e.digest = known.Digest
		} else if e.mode.IsRegular() {
			settles = settles || isSettled(e.mode, e.stamp, now)
			group.Go(func() error { e.digest = hashFile(l.Tree.Abs(e.path)); return nil })
		}
	}
	_ = group.Wait()
	if !settles {
		return
	}
	current := make(ledger, len(l.entries))
	for i := range l.entries {
		if e := &l.entries[i]; isSettled(e.mode, e.stamp, now) {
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
