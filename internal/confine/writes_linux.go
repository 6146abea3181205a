//go:build linux && (amd64 || arm64)

package confine

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"gutcheck/internal/trial"
)

// sharedMemory holds semaphores and the like. Processes may make entries there, and change only those.
const sharedMemory = "/dev/shm"

var (
	// notOnDisk matches a process's own settings, and what a descriptor of a pipe or of memory leads to.
	notOnDisk = regexp.MustCompile(`^(/proc/\d+/|/memfd:|[^/])`)
	// attachSocket is where a JVM listens for an agent, as mocking libraries need, whatever TMPDIR says.
	attachSocket = regexp.MustCompile(`^/tmp/\.java_pid(\d+)(\.tmp)?$`)
	// doneWithout matches what runtimes try to write and do as well without.
	doneWithout = regexp.MustCompile(`/(__pycache__|hsperfdata_[^/]*|\.attach_pid\d+)(/|$)`)
)

func (s *supervisor) judgeFileCall(asked *request, call fileCall) verdict {
	flags, err := asked.flags(call)
	if err == nil && call.effect == opens && flags&writingFlags == 0 {
		return proceed
	}
	follows := call.follows && flags&unix.AT_SYMLINK_NOFOLLOW == 0
	if call.effect == opens {
		follows = flags&unix.O_NOFOLLOW == 0 && flags&(unix.O_CREAT|unix.O_EXCL) != unix.O_CREAT|unix.O_EXCL
	}
	var path, source string
	if err == nil {
		path, err = asked.file(call.file, follows)
	}
	if err == nil && (call.effect == moves || call.effect == links) {
		source, err = asked.file(call.source, call.effect == links && flags&unix.AT_SYMLINK_FOLLOW != 0)
	}
	switch {
	case errors.Is(err, errHidden) && call.effect != alters && len(s.rules.allowed) == 0:
		return proceed // to Landlock, whose bounds no setting has widened
	case errors.Is(err, errHidden):
		return s.refuse(asked, trial.Write, "PATH")
	case err != nil:
		return endWith(err)
	case source != "":
		return s.judgeMove(asked, call.effect, source, path, flags)
	case call.effect == makes && s.leadsToAllowed(path):
		return proceed
	case !s.writable(asked, path):
		return s.refuseWrite(asked, path, call.effect, flags)
	case call.effect == removes && attachSocket.MatchString(path):
		return endWith(unix.Unlink(path))
	}
	return proceed
}

func (r *request) flags(call fileCall) (uint64, error) {
	switch {
	case r.number == unix.SYS_OPENAT2:
		how, err := r.read(r.args[2], 8)
		return binary.LittleEndian.Uint64(append(how, make([]byte, 8)...)), err
	case call.flags != none:
		return r.args[call.flags], nil
	case call.effect == opens:
		return unix.O_CREAT | unix.O_WRONLY, nil
	}
	return 0, nil
}

func (s *supervisor) judgeMove(asked *request, does effect, source, path string, flags uint64) verdict {
	ours := s.writable(asked, source)
	switch {
	case !ours && does == moves:
		return s.refuseWrite(asked, source, removes, 0)
	case !s.writable(asked, path):
		return s.refuseWrite(asked, path, opens, unix.O_CREAT)
	case !ours:
		return endWith(unix.EXDEV) // the file could be written through the link; tools copy it instead
	case !attachSocket.MatchString(path) && (!s.movesFiles || filepath.Dir(source) == filepath.Dir(path)):
		return proceed
	case does == moves:
		return endWith(unix.Renameat2(unix.AT_FDCWD, source, unix.AT_FDCWD, path, uint(flags)))
	}
	return endWith(unix.Link(source, path))
}

func (s *supervisor) writable(asked *request, path string) bool {
	if s.rules.mayWrite(path) || inAny(path, devices) || notOnDisk.MatchString(path) {
		return true
	}
	if inside, shared := strings.CutPrefix(path, sharedMemory+"/"); shared {
		entry, _, _ := strings.Cut(inside, "/")
		return s.claim(filepath.Join(sharedMemory, entry))
	}
	if match := attachSocket.FindStringSubmatch(path); match != nil {
		// A killed JVM leaves its socket behind, and the next with its process id must replace it.
		return s.claim(path) || exists(asked.proc("/task/"+match[1]))
	}
	return slices.ContainsFunc(s.rules.caches, func(c cache) bool {
		return within(path, c.path) && (s.builds || asked.isTool(c.tool) && (!c.tool.hostsTests || s.mutants.Load() == 0))
	})
}

// leadsToAllowed reports whether a folder must be there before something that the user allows can be made.
func (s *supervisor) leadsToAllowed(folder string) bool {
	return slices.ContainsFunc(s.rules.allowed, func(allowed string) bool { return within(allowed, folder) })
}

func (s *supervisor) claim(entry string) bool {
	if !exists(entry) {
		s.made[entry] = true
	}
	return s.made[entry]
}

// refuseWrite gives a call that would have failed anyway its usual error, and names any other.
func (s *supervisor) refuseWrite(asked *request, path string, does effect, flags uint64) verdict {
	var status unix.Stat_t
	missing := unix.Lstat(path, &status)
	creates := does == makes || does == opens && flags&unix.O_CREAT != 0
	unnamed := does == opens && flags&unix.O_TMPFILE == unix.O_TMPFILE
	needed := path
	if missing != nil || does == removes {
		needed = filepath.Dir(path)
	}
	switch {
	case missing != nil && (!creates || !errors.Is(missing, unix.ENOENT)):
		return endWith(missing)
	case missing == nil && (does == makes || creates && flags&unix.O_EXCL != 0):
		return endWith(unix.EEXIST)
	case does == opens && status.Mode&unix.S_IFMT == unix.S_IFDIR && !unnamed:
		return endWith(unix.EISDIR)
	case doneWithout.MatchString(path), does != alters && unix.Access(needed, unix.W_OK) != nil:
		return endWith(unix.EACCES)
	}
	return s.refuse(asked, trial.Write, s.rules.shown(path))
}
