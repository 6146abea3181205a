//go:build !linux && !darwin

package sandbox

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }
