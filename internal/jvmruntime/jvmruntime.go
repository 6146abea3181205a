// Package jvmruntime holds the Java source of the run-time behind the guards of Java and Kotlin.
//
// The project's build compiles only a small stub, so the project's compiler settings never meet this code.
// A runner compiles it and puts it on the class path; with no runner, the stub compiles it on first use.
package jvmruntime

import (
	"embed"
	"io/fs"
)

//go:embed java
var embedded embed.FS

// Sources returns the source files, by their path below the source root.
func Sources() map[string][]byte { return Read(embedded, "java") }

// Read returns the files below a folder of an embedded file system, by their path below that folder.
func Read(files embed.FS, folder string) map[string][]byte {
	contents := map[string][]byte{}
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			contents[name[len(folder)+1:]], err = files.ReadFile(name)
		}
		return err
	})
	return contents
}
