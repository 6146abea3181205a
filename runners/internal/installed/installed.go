// Package installed has what several runners need to describe their trial.Installation.
package installed

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/txtar"
)

// Stamp tells one build of a program from another without starting it.
func Stamp(program string) string {
	target, _ := filepath.EvalSymlinks(program)
	info, err := os.Stat(target)
	if err != nil {
		return program
	}
	return fmt.Sprintf("<%s|%s %d %d>", program, target, info.Size(), info.ModTime().Unix())
}

// Planted returns the files of a txtar archive.
func Planted(archive []byte) map[string][]byte {
	files := map[string][]byte{}
	for _, file := range txtar.Parse(archive).Files {
		files[file.Name] = file.Data
	}
	return files
}
