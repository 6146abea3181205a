package store

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A journal is a file of records, each after its length and checksum, so that a kill can only cost the last one.

const frameSize = 8

func framed(content, record []byte) []byte {
	content = binary.LittleEndian.AppendUint32(content, uint32(len(record)))
	return append(binary.LittleEndian.AppendUint32(content, crc32.ChecksumIEEE(record)), record...)
}

// ReadJournal returns the records that come before any damage.
func ReadJournal(path string) [][]byte {
	var records [][]byte
	content, _ := os.ReadFile(path) // a missing journal has none
	for len(content) >= frameSize {
		length, sum, rest := int(binary.LittleEndian.Uint32(content)), binary.LittleEndian.Uint32(content[4:]), content[frameSize:]
		if length == 0 || length > len(rest) || crc32.ChecksumIEEE(rest[:length]) != sum {
			break
		}
		records, content = append(records, rest[:length]), rest[length:]
	}
	return records
}

// WriteJournal replaces a journal in one step.
func WriteJournal(path string, records ...[]byte) error {
	var content []byte
	for _, record := range records {
		content = framed(content, record)
	}
	return Write(path, content)
}

// AppendJournal adds a record to a journal that exists.
func AppendJournal(path string, record []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(framed(nil, record))
	return errors.Join(err, file.Close())
}

// KeepNewest removes the older files of a folder.
func KeepNewest(dir string, count int) {
	entries, _ := os.ReadDir(dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range infos[min(count, len(infos)):] {
		_ = os.Remove(filepath.Join(dir, old.Name()))
	}
}
