package sandbox

import (
	"encoding/binary"
	"strings"

	"gutcheck/internal/store"
)

// ledger remembers, by path, the content that goes with a stamp.
//
// Its file is a count, and then for each path: the path, a zero byte, the stamp and the digest.
// Every probe reads and writes two of them, and encoding/gob takes ten times as long.
type ledger map[string]ledgerEntry

type ledgerEntry struct {
	Stamp  stamp
	Digest digest
}

const (
	ledgerHeaderSize = 4
	ledgerEntrySize  = 3*8 + len(digest{})
)

var byteOrder = binary.LittleEndian

// readLedger returns an empty ledger for a missing or damaged file: it only saves work.
func readLedger(path string) ledger {
	content := store.ReadSealed(path)
	if len(content) < ledgerHeaderSize {
		return ledger{}
	}
	remembered := make(ledger, min(int(byteOrder.Uint32(content)), len(content)/ledgerEntrySize))
	for rest := string(content[ledgerHeaderSize:]); rest != ""; {
		name, after, _ := strings.Cut(rest, "\x00")
		if len(after) < ledgerEntrySize {
			return ledger{}
		}
		var fields [ledgerEntrySize]byte
		rest = after[copy(fields[:], after):]
		number := func(i int) int64 { return int64(byteOrder.Uint64(fields[8*i:])) }
		remembered[name] = ledgerEntry{stamp{number(0), number(1), number(2)}, digest(fields[3*8:])}
	}
	return remembered
}

func (l ledger) write(path string) error {
	const usualPath = 48
	content := make([]byte, ledgerHeaderSize, ledgerHeaderSize+len(l)*(usualPath+ledgerEntrySize))
	for name, known := range l {
		content = append(append(content, name...), 0)
		content = append(known.Stamp.appendTo(content), known.Digest[:]...)
	}
	byteOrder.PutUint32(content, uint32(len(l)))
	return store.WriteSealed(path, content)
}
