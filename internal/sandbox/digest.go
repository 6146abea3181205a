package sandbox

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/store"
)

type digest [16]byte

// stamp is what a file's metadata says of its content.
type stamp struct{ Size, Modified, Changed int64 }

func stampOf(info fs.FileInfo) stamp {
	return stamp{info.Size(), info.ModTime().UnixNano(), changeTime(info)}
}

// ledger remembers, by path, the content that goes with a stamp.
type ledger map[string]ledgerEntry

type ledgerEntry struct {
	Stamp  stamp
	Digest digest
}

// readLedger returns an empty ledger for a missing or damaged file: it only saves work.
func readLedger(path string) ledger {
	var remembered ledger
	if content, err := os.ReadFile(path); err != nil || gob.NewDecoder(bytes.NewReader(content)).Decode(&remembered) != nil || remembered == nil {
		return ledger{}
	}
	return remembered
}

func (l ledger) write(path string) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(l); err != nil {
		return err
	}
	return store.Write(path, content.Bytes())
}

func digestOf(content []byte) digest {
	sum := sha256.Sum256(content)
	return digest(sum[:16])
}

// Hash reads each file that changed since the last call for this repository.
func (l *Listing) Hash() {
	// A file written within one tick of the file system's clock may change again and keep its stamp.
	const coarsestTick = 2 * time.Second
	path := filepath.Join(CacheDir(l.Tree.Root), "digests-1")
	remembered, current, news := readLedger(path), ledger{}, 0
	var group errgroup.Group
	group.SetLimit(2 * runtime.NumCPU())
	for i := range l.entries {
		e := &l.entries[i]
		if known, ok := remembered[e.path]; ok && known.Stamp == e.stamp {
			e.digest = known.Digest
		} else if e.mode.IsRegular() {
			news++
			group.Go(func() error { e.digest = hashFile(l.Tree.Abs(e.path)); return nil })
		}
	}
	_ = group.Wait()
	if news == 0 {
		return
	}
	settled := time.Now().Add(-coarsestTick).UnixNano()
	for _, e := range l.entries {
		if e.mode.IsRegular() && max(e.stamp.Modified, e.stamp.Changed) < settled {
			current[e.path] = ledgerEntry{e.stamp, e.digest}
		}
	}
	_ = current.write(path) // without it the files are read again next time
}

func hashFile(path string) digest {
	file, err := os.Open(path)
	if err != nil {
		return digest{}
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return digest{}
	}
	return digest(hash.Sum(nil)[:16])
}

// Fingerprint identifies the content of every listed file and the installed packages. Call Hash first.
// A file in replaced counts as having that content.
func (l *Listing) Fingerprint(replaced map[string][]byte) string {
	hash := sha256.New()
	for _, e := range l.entries {
		if content, ok := replaced[e.path]; ok {
			e.digest = digestOf(content)
		}
		if !e.mode.IsDir() {
			_, _ = io.WriteString(hash, e.path+"\x00"+e.link+"\x00")
			hash.Write(append(e.digest[:], byte(e.mode&0o100)))
		}
	}
	fmt.Fprint(hash, l.installed)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
