// Package link makes links that need no privilege on any system.
package link

import "os"

// Make makes path lead to target, which may be relative to path's folder, and need not exist yet.
// The model is a path that does exist, and is what the link stands for: Windows links folders and files differently.
func Make(target, path, model string) error { return create(target, path, model) }

// Leads reports whether path is what Make makes for target.
func Leads(path, target string) bool {
	found, _ := os.Readlink(path)
	return found == target || standsIn(path, target)
}
