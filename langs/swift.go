package langs

import (
	"gutcheck/internal/source"
	"gutcheck/langs/internal/swift"
)

// IsSwiftSource reports whether a file is production code in Swift. Swift is not in the table: it is scored, never probed.
func IsSwiftSource(path string) bool { return swift.IsProduction(path) }

// ParseSwift lists a file's functions, with their places, digests and complexity only.
func ParseSwift(path string, content []byte) (*source.File, error) { return swift.Parse(path, content) }
