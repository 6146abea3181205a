//go:build !unix

package sandbox

import (
	"io/fs"
	"os"
)

// readFolder returns the children that can be reached, sorted.
func readFolder(dir string) ([]child, error) {
	found, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	children := make([]child, 0, len(found))
	for _, each := range found {
		info, err := each.Info()
		if err == nil {
			children = append(children, child{each.Name(), each.Type() | info.Mode().Perm(), stampOf(info)})
		} else if !unreachable(err) {
			return nil, err
		}
	}
	return children, nil
}

func stampAt(path string) (stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}, err
	}
	return stampOf(info), nil
}

func stampOf(info fs.FileInfo) stamp {
	return stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
}
