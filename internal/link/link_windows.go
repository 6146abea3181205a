package link

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// create makes a junction for a folder, and a copy for a file. A symbolic link needs Developer Mode or an
// administrator, so it is tried only where those would not do.
func create(target, path, model string) error {
	const largestCopied = 1 << 20
	whole := absolute(target, path)
	info, err := os.Stat(model)
	switch {
	case err != nil || info.IsDir():
		if strings.HasPrefix(whole, `\\`) { // a junction cannot lead to another machine
			return os.Symlink(target, path)
		}
		return junction(whole, path)
	case (info.Size() > largestCopied || !filepath.IsAbs(target)) && os.Symlink(target, path) == nil:
		return nil
	}
	return copyFile(model, path)
}

func standsIn(path, target string) bool {
	target = absolute(target, path)
	if found, err := os.Readlink(path); err == nil {
		return found == target
	}
	copied, err := os.Stat(path)
	original, otherErr := os.Stat(target)
	return err == nil && otherErr == nil && copied.Mode().IsRegular() && copied.Size() == original.Size() && copied.ModTime().Equal(original.ModTime())
}

func absolute(target, path string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(path), target)
}

func junction(target, path string) error {
	if err := os.Mkdir(path, 0o755); err != nil {
		return err
	}
	folder, err := os.OpenFile(path, os.O_WRONLY|windows.O_FILE_FLAG_BACKUP_SEMANTICS|windows.O_FILE_FLAG_OPEN_REPARSE_POINT, 0o755)
	if err == nil {
		point, returned := winio.EncodeReparsePoint(&winio.ReparsePoint{Target: target, IsMountPoint: true}), uint32(0)
		err = windows.DeviceIoControl(windows.Handle(folder.Fd()), windows.FSCTL_SET_REPARSE_POINT, &point[0], uint32(len(point)), nil, 0, &returned, nil)
		err = errors.Join(err, folder.Close())
	}
	if err != nil {
		_ = os.Remove(path)
		return fmt.Errorf("make a junction at %s, which needs NTFS or ReFS: %w", path, err)
	}
	return nil
}

// copyFile keeps the modification time, by which standsIn knows the copy.
func copyFile(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	return errors.Join(err, copied.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
