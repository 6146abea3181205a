//go:build linux && (amd64 || arm64)

package confine

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// errHidden is for a caller that has made itself unreadable, as programs that hold keys do.
var errHidden = errors.New("the caller cannot be read")

func (r *request) proc(name string) string { return "/proc/" + strconv.Itoa(int(r.thread)) + name }

func (r *request) descriptor(argument int) string {
	return r.proc("/fd/" + strconv.Itoa(int(int32(r.args[argument]))))
}

// read returns up to size bytes of the caller's memory.
func (r *request) read(address uint64, size int) ([]byte, error) {
	content := make([]byte, size)
	into := unix.Iovec{Base: unsafe.SliceData(content), Len: uint64(size)}
	if n, err := unix.ProcessVMReadv(int(r.thread), []unix.Iovec{into}, []unix.RemoteIovec{{Base: uintptr(address), Len: size}}, 0); err == nil {
		return content[:n], nil
	}
	// Some containers forbid that call. This way is slower.
	memory, err := unix.Open(r.proc("/mem"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, errHidden
	}
	defer func() { _ = unix.Close(memory) }()
	n, err := unix.Pread(memory, content, int64(address))
	if err != nil {
		return nil, unix.EFAULT
	}
	return content[:n], nil
}

func (r *request) text(address uint64) (string, error) {
	for _, size := range []int{256, unix.PathMax} {
		content, err := r.read(address, size)
		if text, _, ended := bytes.Cut(content, []byte{0}); err != nil || ended {
			return string(text), err
		}
	}
	return "", unix.ENAMETOOLONG
}

// file returns the absolute path, with no links, of a file that the call names.
func (r *request) file(n name, follow bool) (path string, err error) {
	if n.path != none && r.args[n.path] != 0 {
		if path, err = r.text(r.args[n.path]); err != nil {
			return "", err
		}
	}
	start := r.proc("/cwd")
	if n.folder != none && int32(r.args[n.folder]) != unix.AT_FDCWD {
		start = r.descriptor(n.folder)
	} else if path == "" {
		return "", unix.ENOENT
	}
	return r.locate(start, path, follow)
}

// locate walks a path as the kernel would for the caller. Only its last part may be missing.
func (r *request) locate(start, path string, follow bool) (string, error) {
	at := "/"
	if !filepath.IsAbs(path) {
		var err error
		if at, err = os.Readlink(start); errors.Is(err, unix.ENOENT) {
			return "", unix.EBADF
		} else if err != nil {
			return "", errHidden
		}
	}
	const mostLinks = 40
	follow = follow || strings.HasSuffix(path, "/")
	for rest, followed := parts(path), 0; len(rest) > 0; {
		next := filepath.Join(at, rest[0])
		if next == "/proc/self" || next == "/proc/thread-self" {
			next = r.proc("")
		}
		if rest = rest[1:]; len(rest) == 0 && !follow {
			return next, nil
		}
		target, err := os.Readlink(next)
		switch {
		case errors.Is(err, unix.EINVAL), err != nil && len(rest) == 0:
			at = next
		case err != nil:
			return "", err
		case followed == mostLinks:
			return "", unix.ELOOP
		default:
			if rest, followed = append(parts(target), rest...), followed+1; filepath.IsAbs(target) {
				at = "/"
			}
		}
	}
	return at, nil
}

func parts(path string) []string {
	return strings.FieldsFunc(path, func(c rune) bool { return c == '/' })
}

// isTool reports whether the caller is the tool's own process.
func (r *request) isTool(t *tool) bool {
	program, _ := os.Readlink(r.proc("/exe"))
	if t == nil || filepath.Base(program) != t.program {
		return false
	}
	if t.main == nil {
		return true
	}
	arguments, _ := os.ReadFile(r.proc("/cmdline"))
	return slices.ContainsFunc(bytes.Split(arguments, []byte{0}), t.main.Match)
}
