//go:build unix

package link

import "os"

func create(target, path, _ string) error { return os.Symlink(target, path) }

func standsIn(_, _ string) bool { return false }
