package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// olderFileCalls are those that newer architectures have left out.
var olderFileCalls = map[int32]fileCall{
	unix.SYS_OPEN:      {effect: opens, file: byPath, flags: 1, follows: true},
	unix.SYS_CREAT:     {effect: opens, file: byPath, flags: none, follows: true},
	unix.SYS_MKDIR:     {effect: makes, file: byPath, flags: none},
	unix.SYS_MKNOD:     {effect: makes, file: byPath, flags: none},
	unix.SYS_SYMLINK:   {effect: makes, file: name{none, 1}, flags: none},
	unix.SYS_UNLINK:    {effect: removes, file: byPath, flags: none},
	unix.SYS_RMDIR:     {effect: removes, file: byPath, flags: none},
	unix.SYS_RENAME:    {effect: moves, source: byPath, file: name{none, 1}, flags: none},
	unix.SYS_LINK:      {effect: links, source: byPath, file: name{none, 1}, flags: none},
	unix.SYS_CHMOD:     {effect: alters, file: byPath, flags: none, follows: true},
	unix.SYS_CHOWN:     {effect: alters, file: byPath, flags: none, follows: true},
	unix.SYS_LCHOWN:    {effect: alters, file: byPath, flags: none},
	unix.SYS_UTIME:     {effect: alters, file: byPath, flags: none, follows: true},
	unix.SYS_UTIMES:    {effect: alters, file: byPath, flags: none, follows: true},
	unix.SYS_FUTIMESAT: {effect: alters, file: byBoth, flags: none, follows: true},
}
