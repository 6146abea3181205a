package golang

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
)

//go:embed guard/*.go
var runtimeSource embed.FS

// runtimeName is the run-time's folder in each module, and the name that it is imported by.
// The underscore hides the folder from ./... and from go:embed.
const runtimeName = "_gutcheck"

const joinSource = `//go:build go1.21

package guard

func init() { join(%q) }
`

// Instrument implements source.Language.
func (Language) Instrument(job source.Job) (source.Instrumented, error) {
	done := source.Instrumented{Files: map[string][]byte{}, Refused: map[int]string{}, OldLines: map[int][2]int{}}
	for _, wanted := range job.Files {
		f := parse(job.Tree, wanted.Path, wanted.Content)
		module, inModule := gobuild.ModuleOf(job.Tree, wanted.Path)
		if !inModule || module.Path == "" {
			refuse(done, wanted, "it is in no Go module: run `go mod init`")
			continue
		}
		var edits source.Edits
		olds := &oldBodies{done: done}
		if f.insertGuards(&edits, wanted.Guards, olds)+f.insertMarks(&edits, wanted.Marks, done.Refused)+f.insertSwitches(&edits, wanted.Switches, done.Refused) == 0 {
			continue
		}
		edits.Insert(f.offset(f.syntax.Name.End()), fmt.Sprintf("; import %s %q", runtimeName, path.Join(module.Path, runtimeName))+olds.importText())
		content, err := edits.Apply(wanted.Content)
		if err != nil {
			return done, fmt.Errorf("guard %s: %w", wanted.Path, err)
		}
		done.Files[wanted.Path] = olds.appendTo(content)
		if err := addRuntime(done.Files, path.Join(module.Dir, runtimeName), job.State); err != nil {
			return done, err
		}
	}
	return done, nil
}

func refuse(done source.Instrumented, job source.FileJob, reason string) {
	for _, guard := range job.Guards {
		done.Refused[guard.ID] = reason
		if guard.Old != nil {
			done.Refused[guard.Old.ID] = reason
		}
	}
	for _, mark := range job.Marks {
		done.Refused[mark.ID] = reason
	}
	for _, mutant := range job.Switches {
		done.Refused[mutant.ID] = reason
	}
}

func addRuntime(files map[string][]byte, dir, state string) error {
	join := path.Join(dir, "join.go")
	if files[join] != nil {
		return nil
	}
	files[join] = fmt.Appendf(nil, joinSource, state)
	return fs.WalkDir(runtimeSource, "guard", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			files[path.Join(dir, entry.Name())], err = runtimeSource.ReadFile(name)
		}
		return err
	})
}
