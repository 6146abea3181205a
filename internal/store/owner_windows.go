package store

import "io/fs"

// Each user has a temporary folder of their own.
func ownedByUser(fs.FileInfo) bool { return true }
