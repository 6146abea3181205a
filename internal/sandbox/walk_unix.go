//go:build unix

package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// readFolder returns the children that can be reached, sorted. It asks about each by its name in the open folder,
// which takes half as long as by its whole path.
func readFolder(dir string) ([]child, error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	children, descriptor := make([]child, 0, len(names)), int(folder.Fd())
	for _, name := range names {
		found, err := lookAt(descriptor, name)
		if err == nil {
			children = append(children, found)
		} else if !unreachable(err) {
			return nil, &fs.PathError{Op: "lstat", Path: filepath.Join(dir, name), Err: err}
		}
	}
	return children, nil
}

func stampAt(path string) (stamp, error) {
	found, err := lookAt(unix.AT_FDCWD, path)
	if err != nil {
		return stamp{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	return found.stamp, nil
}

func lookAt(folder int, name string) (child, error) {
	var about unix.Stat_t
	err := unix.Fstatat(folder, name, &about, unix.AT_SYMLINK_NOFOLLOW)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(folder, name, &about, unix.AT_SYMLINK_NOFOLLOW)
	}
	mode := fs.FileMode(about.Mode).Perm()
	switch about.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return child{name, mode, stamp{about.Size, about.Mtim.Nano(), about.Ctim.Nano()}}, err
}
