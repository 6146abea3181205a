package gotest

import (
	_ "embed" // the harness
	"encoding/json"
	"fmt"
	"go/ast"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
)

//go:embed harness/harness.go
var harnessSource []byte

// harnessDir starts with an underscore, so that ./... leaves it out.
const harnessDir = "_gutcheck/harness"

// writeOverlay prepares the files that the go command sees and the tests do not. It returns the path for -overlay.
func (s *session) writeOverlay(packages []*testPackage) (string, error) {
	files := s.outsideReplacements()
	files[path.Join(s.module.Dir, harnessDir, "harness.go")] = harnessSource
	for _, pkg := range packages {
		name, content, err := pkg.testMain(path.Join(s.module.Path, harnessDir))
		if err != nil {
			return "", err
		}
		files[name] = content
	}
	folder, err := os.MkdirTemp(s.workspace.State, "go-overlay-")
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for name, content := range files {
		replace[s.inCopy(name)] = filepath.Join(folder, strconv.Itoa(len(replace))+"-"+path.Base(name))
		if err := os.WriteFile(replace[s.inCopy(name)], content, 0o600); err != nil {
			return "", err
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(folder, "overlay.json")
	return name, os.WriteFile(name, overlay, 0o600)
}

const addedTestMain = `package %s

import (
	_gutchecktesting "testing"

	_gutcheckharness %q
)

func TestMain(m *_gutchecktesting.M) {
	_gutcheckharness.Drive(m)
	m.Run()
}
`

// testMain returns the file that hands the package's tests to the harness: its own TestMain with one more call, or a new one.
func (p *testPackage) testMain(harness string) (name string, content []byte, err error) {
	owner := p.files[0].syntax.Name.Name
	for _, file := range p.files {
		if main := gobuild.TestMain(file.syntax); main != nil {
			content, err = file.drive(main, harness)
			return file.path, content, err
		}
		// An ordinary test may be called TestMain; the folder's other package can then hold ours.
		if slices.ContainsFunc(gobuild.Tests(file.syntax), func(test gobuild.Test) bool { return test.Decl.Name.Name == "TestMain" }) {
			owner = otherPackage(file.syntax.Name.Name)
		}
	}
	return path.Join(p.dir, "gutcheck_main_test.go"), fmt.Appendf(nil, addedTestMain, owner, harness), nil
}

func otherPackage(name string) string {
	if own, external := strings.CutSuffix(name, "_test"); external {
		return own
	}
	return name + "_test"
}

func (f testFile) drive(main *ast.FuncDecl, harness string) ([]byte, error) {
	names := main.Type.Params.List[0].Names
	if len(names) == 0 || names[0].Name == "_" {
		return f.content, nil // it runs no test
	}
	var edits source.Edits
	edits.Insert(int(f.syntax.Name.End()-f.syntax.FileStart), fmt.Sprintf("; import _gutcheckharness %q", harness))
	edits.Insert(int(main.Body.Lbrace-f.syntax.FileStart)+1, fmt.Sprintf("_gutcheckharness.Drive(%s);", names[0].Name))
	return edits.Apply(f.content)
}

// outsideReplacements rewrites go.mod and go.work where a relative path leaves the repository, and so the copy.
func (s *session) outsideReplacements() map[string][]byte {
	tree, files := s.workspace.Tree, map[string][]byte{}
	names := []string{path.Join(s.module.Dir, "go.mod")}
	if name, work := nearestWork(tree, s.module.Dir); work != nil {
		names = append(names, name)
	}
	for _, name := range names {
		syntax := parseModuleFile(name, tree.Read(name))
		if syntax != nil && anchorPaths(syntax, func(relative string) string {
			if target := path.Join(path.Dir(name), relative); !filepath.IsLocal(target) {
				return tree.Abs(target)
			}
			return ""
		}) {
			files[name] = modfile.Format(syntax)
		}
	}
	return files
}

func parseModuleFile(name string, content []byte) *modfile.FileSyntax {
	if file, err := modfile.ParseLax(name, content, nil); err == nil {
		return file.Syntax
	}
	return nil
}

// anchorPaths replaces each path that starts with ".." by what anchor returns, if anything.
func anchorPaths(syntax *modfile.FileSyntax, anchor func(string) string) (changed bool) {
	for _, statement := range syntax.Stmt {
		var lines []*modfile.Line
		switch statement := statement.(type) {
		case *modfile.Line:
			lines = append(lines, statement)
		case *modfile.LineBlock:
			lines = statement.Line
		}
		for _, line := range lines {
			last := &line.Token[len(line.Token)-1]
			if relative := strings.Trim(*last, `"`); strings.HasPrefix(relative, "..") && anchor(relative) != "" {
				*last, changed = modfile.AutoQuote(anchor(relative)), true
			}
		}
	}
	return changed
}
