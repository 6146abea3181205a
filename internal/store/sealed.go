package store

import (
	"encoding/binary"
	"hash/crc32"
	"os"
)

// WriteSealed is Write for a cache in a binary form, whose damage might not show otherwise. It appends to content.
func WriteSealed(path string, content []byte) error {
	return Write(path, binary.LittleEndian.AppendUint32(content, crc32.ChecksumIEEE(content)))
}

// ReadSealed returns what WriteSealed was given, or nil if the file is missing or damaged.
func ReadSealed(path string) []byte {
	content, err := os.ReadFile(path)
	end := len(content) - crc32.Size
	if err != nil || end < 0 || binary.LittleEndian.Uint32(content[end:]) != crc32.ChecksumIEEE(content[:end]) {
		return nil
	}
	return content[:end]
}
