package probe

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/text"
)

// errConfined restarts a probe without Landlock, which cannot protect the user's tree and also let a test make
// a file directly in one of the folders above it, such as /tmp or the home folder.
var errConfined = errors.New("a test needs to write above the repository")

var (
	deniedLine   = regexp.MustCompile(`(?im)^.*(?:permission denied|EACCES|AccessDenied).*$`)
	absolutePath = regexp.MustCompile(`(?:^|[\s'"(=])(/[^\s'":)]+)`)
)

// deniedWrite says what a refusal in a runner's text was about: the user's tree, or a place outside it and the copy.
func (l *lab) deniedWrite(message string) (inTree, aboveTree bool) {
	if l.launcher.ReadOnly == "" {
		return false, false
	}
	for _, line := range deniedLine.FindAllString(text.Visible(message), -1) { // Maven colours the path
		// Links lead from the copy to the user's installed packages.
		if strings.Contains(line, l.repo.Root) || strings.Contains(line, filepath.Join(l.copy.Root, "node_modules")) {
			return true, false
		}
		aboveTree = aboveTree || slices.ContainsFunc(absolutePath.FindAllStringSubmatch(line, -1), func(match []string) bool {
			return !strings.Contains(line, l.copy.Root) && !source.Within(match[1], l.copy.Temp)
		})
	}
	return false, aboveTree
}

func (l *lab) deniedAbove(message string) bool {
	_, above := l.deniedWrite(message)
	return above
}

// mayAttachAgents reports whether Landlock would keep a JVM from taking an agent, as mocking libraries need. The JVM
// listens for one in /tmp, whatever TMPDIR says, and its failure names no refusal. Our own JVM runners load it up front.
func (l *lab) mayAttachAgents() bool {
	return l.options.TestCommand != "" && source.Within(l.repo.Root, "/tmp") &&
		slices.ContainsFunc(l.catalog.Files(source.TestCode), func(file string) bool {
			return slices.Contains([]string{".java", ".kt"}, filepath.Ext(file))
		})
}

func (l *lab) unconfine() {
	l.closeSessions()
	l.launcher.Close()
	l.launcher.ReadOnly = ""
}
