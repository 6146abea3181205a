//go:build linux && (amd64 || arm64)

package confine

import (
	"maps"

	"golang.org/x/sys/unix"
)

// effect is what a system call does to the file that it names.
type effect int

const (
	opens effect = iota
	makes
	removes
	// alters changes a file's size, mode, owner, times or attributes. Landlock sees only the first, and only since version 3.
	alters
	moves
	links
)

// none stands for an argument that a call does not have.
const none = -1

// name says which arguments name a file: the descriptor of a folder, and a path from there.
type name struct{ folder, path int }

// fileCall describes a system call that changes files.
type fileCall struct {
	effect effect
	// file is what it changes, and source what it moves or links there.
	file, source name
	flags        int
	// follows is set if it follows a link at the end of the path, unless its flags say otherwise.
	follows bool
}

var (
	byPath       = name{none, 0}
	byDescriptor = name{0, none}
	byBoth       = name{0, 1}
)

var fileCalls = func() map[int32]fileCall {
	calls := map[int32]fileCall{
		unix.SYS_OPENAT:        {effect: opens, file: byBoth, flags: 2, follows: true},
		unix.SYS_OPENAT2:       {effect: opens, file: byBoth, flags: none, follows: true},
		unix.SYS_MKDIRAT:       {effect: makes, file: byBoth, flags: none},
		unix.SYS_MKNODAT:       {effect: makes, file: byBoth, flags: none},
		unix.SYS_SYMLINKAT:     {effect: makes, file: name{1, 2}, flags: none},
		unix.SYS_UNLINKAT:      {effect: removes, file: byBoth, flags: none},
		unix.SYS_RENAMEAT:      {effect: moves, source: byBoth, file: name{2, 3}, flags: none},
		unix.SYS_RENAMEAT2:     {effect: moves, source: byBoth, file: name{2, 3}, flags: 4},
		unix.SYS_LINKAT:        {effect: links, source: byBoth, file: name{2, 3}, flags: 4},
		unix.SYS_TRUNCATE:      {effect: alters, file: byPath, flags: none, follows: true},
		unix.SYS_FCHMOD:        {effect: alters, file: byDescriptor, flags: none},
		unix.SYS_FCHMODAT:      {effect: alters, file: byBoth, flags: none, follows: true},
		unix.SYS_FCHMODAT2:     {effect: alters, file: byBoth, flags: 3, follows: true},
		unix.SYS_FCHOWN:        {effect: alters, file: byDescriptor, flags: none},
		unix.SYS_FCHOWNAT:      {effect: alters, file: byBoth, flags: 4, follows: true},
		unix.SYS_UTIMENSAT:     {effect: alters, file: byBoth, flags: 3, follows: true},
		unix.SYS_SETXATTR:      {effect: alters, file: byPath, flags: none, follows: true},
		unix.SYS_LSETXATTR:     {effect: alters, file: byPath, flags: none},
		unix.SYS_FSETXATTR:     {effect: alters, file: byDescriptor, flags: none},
		unix.SYS_SETXATTRAT:    {effect: alters, file: byBoth, flags: 2, follows: true},
		unix.SYS_REMOVEXATTR:   {effect: alters, file: byPath, flags: none, follows: true},
		unix.SYS_LREMOVEXATTR:  {effect: alters, file: byPath, flags: none},
		unix.SYS_FREMOVEXATTR:  {effect: alters, file: byDescriptor, flags: none},
		unix.SYS_REMOVEXATTRAT: {effect: alters, file: byBoth, flags: 2, follows: true},
	}
	maps.Copy(calls, olderFileCalls)
	return calls
}()
