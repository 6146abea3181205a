package command

import (
	"bytes"
	"context"
	"embed"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs"
	"gutcheck/runners/internal/installed"
)

//go:embed planted
var planted embed.FS

// toolchain is a program that runs a planted project with no test runner installed.
type toolchain struct {
	program   string
	languages []string
}

var toolchains = []toolchain{
	{"node", []string{"javascript"}}, {"python3", []string{"python"}}, {"go", []string{"go"}},
	{"rustc", []string{"rust"}}, {"javac", []string{"java", "kotlin"}},
}

// Locate plants the self-check in the project's main language. The user's command would not run it, so it brings
// its own. With no toolchain in sight, as when tests run in a container, nothing is planted.
func (Runner) Locate(_ context.Context, tree *source.Tree, dir string) (trial.Installation, error) {
	var installation trial.Installation
	most := 0
	for _, tools := range toolchains {
		program, err := exec.LookPath(tools.command())
		if count := tools.filesIn(tree, dir); err == nil && count > most {
			most, installation = count, tools.installation(program)
		}
	}
	return installation, nil
}

func (t toolchain) command() string {
	if runtime.GOOS == "windows" {
		return strings.TrimSuffix(t.program, "3") // python3 there only opens the Store
	}
	return t.program
}

func (t toolchain) filesIn(tree *source.Tree, dir string) (count int) {
	for _, file := range tree.Under(dir) {
		if language, role := langs.For(file); role == source.Production && slices.Contains(t.languages, language.Name()) {
			count++
		}
	}
	return count
}

func (t toolchain) installation(program string) trial.Installation {
	archive, _ := planted.ReadFile(path.Join("planted", t.program+".txtar")) // both are embedded
	files := installed.Planted(archive)
	command := "sh report.sh"
	files["report.sh"], _ = planted.ReadFile("planted/report.sh")
	if runtime.GOOS == "windows" {
		script, _ := planted.ReadFile("planted/report.cmd")
		command, files["report.cmd"] = `.\report.cmd`, bytes.ReplaceAll(script, []byte("\n"), []byte("\r\n")) // or it may miss a label
	}
	return trial.Installation{Version: program, Planted: files, TestCommand: command, JUnitXML: "report.xml"}
}
