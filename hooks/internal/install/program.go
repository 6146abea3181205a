package install

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/proc"
)

// Program returns the word that calls this gutcheck: its bare name if PATH leads to it, which suits a file that is
// shared with other machines, and otherwise its full path.
func Program() string {
	const name = "gutcheck"
	self, err := os.Executable()
	if err != nil {
		return name
	}
	found, _ := exec.LookPath(name)
	foundInfo, foundErr := os.Stat(found)
	selfInfo, _ := os.Stat(self)
	self = filepath.ToSlash(self)
	isGlobalLauncher := foundErr == nil && strings.Contains(self, "/node_modules/") && filepath.Base(filepath.Dir(found)) != ".bin"
	if (os.SameFile(foundInfo, selfInfo) || isGlobalLauncher) && !buildinfo.Temporary() {
		return name
	}
	return self
}

// AsDependency returns shell text that calls the gutcheck that a project has installed for itself, on any machine and
// from any of its folders and work trees. It is "" if the executable is not such a one.
func AsDependency(executable, root string) string {
	if resolved, err := filepath.EvalSymlinks(executable); err == nil {
		executable = resolved
	}
	environment := filepath.Dir(filepath.Dir(executable))
	relative, err := filepath.Rel(root, executable)
	if err != nil || !filepath.IsLocal(relative) {
		return throughManager(environment, root)
	}
	relative = filepath.ToSlash(relative)
	project, _, isPackage := strings.Cut(relative, "node_modules/")
	switch {
	case isPackage && holds(root, "node_modules", buildinfo.Package):
		return fmt.Sprintf(`node -e "require('%s')" --`, buildinfo.Package) // node looks in each folder above
	case isPackage && holds(root, project, "node_modules", buildinfo.Package):
		return fromRoot(project+"node_modules", ".bin/gutcheck")
	case holds(environment, "pyvenv.cfg") || holds(environment, "conda-meta"):
		return fromRoot(path.Dir(path.Dir(relative)), "*/"+buildinfo.Package+"*") // in bin, or in Scripts with .exe
	}
	return ""
}

// fromRoot calls a program in a folder of the repository, or of the main work tree if this one lacks the folder.
// Git starts an alias at the root, with a shell that it brings along on Windows too.
func fromRoot(folder, program string) string {
	alias := fmt.Sprintf("alias.gutcheck=!IFS=; [ -d %[1]s ] || cd $(git rev-parse --git-common-dir)/..; %[1]s/%s", proc.Quote(folder), program)
	return proc.Quote("git", "-c", alias, "gutcheck")
}

// throughManager is for an active environment that Poetry or Pipenv keeps outside the project.
func throughManager(environment, root string) string {
	active, _ := filepath.EvalSymlinks(os.Getenv("VIRTUAL_ENV"))
	switch {
	case active != environment:
		return ""
	case holds(root, "poetry.lock"):
		return "poetry run gutcheck"
	case holds(root, "Pipfile.lock"):
		return "pipenv run gutcheck"
	}
	return ""
}

func holds(folder string, path ...string) bool {
	return exists(filepath.Join(folder, filepath.Join(path...)))
}

// asClientRuns returns the arguments that run a hook's command line. On Windows, clients use Git Bash or PowerShell.
func asClientRuns(command string) []string {
	if _, err := exec.LookPath("sh"); err != nil && runtime.GOOS == "windows" {
		return []string{"powershell", "-NoProfile", "-NonInteractive", "-Command", command}
	}
	return []string{"sh", "-c", command}
}
