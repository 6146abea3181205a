package gotest

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/trial"
)

// session is one module in the copy.
type session struct {
	workspace trial.Workspace
	module    gobuild.Module
	tool      toolchain

	mutex    sync.Mutex // held while packages are read and built
	packages map[string]*testPackage
	binaries map[string]int // how many binaries have each name
}

// testPackage is the tests of one folder, which make one binary.
type testPackage struct {
	dir   string
	files []testFile
	tests []test // in the order that "go test" runs them

	binary string
	broken string // the compiler's text, if it did not build
	// ordered is set once a test was seen to pass only after the tests of other files.
	ordered atomic.Bool
}

type testFile struct {
	path    string
	content []byte
	syntax  *ast.File
}

type test struct {
	id   trial.TestID
	line int
	kind gobuild.Kind
}

// nameIn returns the package clause of one of the files.
func (p *testPackage) nameIn(name string) string {
	return p.files[slices.IndexFunc(p.files, func(file testFile) bool { return file.path == name })].syntax.Name.Name
}

// TestFiles lists the files that "go test ./..." would build.
func (s *session) TestFiles(context.Context) ([]string, error) {
	var files []string
	for _, name := range s.workspace.Tree.Under(s.module.Dir) {
		if !strings.HasSuffix(name, "_test.go") || gobuild.Skipped(name) {
			continue
		}
		if module, _ := gobuild.ModuleOf(s.workspace.Tree, name); module == s.module && s.tool.Builds(name, s.workspace.Tree.Read(name)) {
			files = append(files, name)
		}
	}
	return files, nil
}

// Close has nothing to end: no process outlives a call.
func (*session) Close() {}

func (s *session) inCopy(name string) string {
	return filepath.Join(s.workspace.Root, filepath.FromSlash(name))
}

// open returns the packages of some test files by folder, built if they have tests.
func (s *session) open(ctx context.Context, files []string) (map[string]*testPackage, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	opened := map[string]*testPackage{}
	var unbuilt []*testPackage
	for _, name := range files {
		dir := path.Dir(name)
		if s.packages[dir] == nil {
			s.packages[dir] = s.readPackage(dir)
		}
		pkg := s.packages[dir]
		if opened[dir] == nil && pkg.binary == "" && pkg.broken == "" && len(pkg.files) > 0 {
			unbuilt = append(unbuilt, pkg)
		}
		opened[dir] = pkg
	}
	return opened, s.build(ctx, unbuilt)
}

// readPackage reads the copy, which also has the test files that git ignores.
func (s *session) readPackage(dir string) *testPackage {
	pkg := &testPackage{dir: dir}
	entries, _ := os.ReadDir(s.inCopy(dir)) // a missing folder has no tests
	var own, external []test
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if !strings.HasSuffix(name, "_test.go") {
			continue
		}
		content, err := os.ReadFile(s.inCopy(name))
		if err != nil || !s.tool.Builds(name, content) {
			continue
		}
		positions := token.NewFileSet()
		// The compiler reports syntax errors.
		syntax, _ := parser.ParseFile(positions, name, content, parser.ParseComments|parser.SkipObjectResolution)
		pkg.files = append(pkg.files, testFile{name, content, syntax})
		for _, found := range gobuild.Tests(syntax) {
			next := test{trial.TestID{File: name, Key: found.Decl.Name.Name}, positions.PositionFor(found.Decl.Pos(), false).Line, found.Kind}
			if strings.HasSuffix(syntax.Name.Name, "_test") {
				external = append(external, next)
			} else {
				own = append(own, next)
			}
		}
	}
	pkg.tests = slices.Concat(own, external)
	slices.SortStableFunc(pkg.tests, func(a, b test) int { return cmp.Compare(a.kind, b.kind) })
	return pkg
}
