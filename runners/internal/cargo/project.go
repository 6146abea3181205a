package cargo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/cargotoml"
	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// project is one cargo workspace in the copy.
type project struct {
	trial.Workspace
	dir string // relative to the root
	// cache holds the target folder and the wrappers, and lasts between probes.
	cache    string
	settings settings
	members  []*member
	// targetsOf gives, for each file that may hold tests, the targets that it may be part of.
	targetsOf map[string][]*target
}

// member is a package of the workspace, as cargo metadata describes it.
type member struct {
	ID, Name, Version                                  string
	Description, Homepage, Repository, License, Readme string
	RustVersion                                        string `json:"rust_version"`
	LicenseFile                                        string `json:"license_file"`
	ManifestPath                                       string `json:"manifest_path"`
	Authors                                            []string
	Dependencies                                       []struct{ Path string }
	Targets                                            []*target
}

func (m *member) folder() string { return filepath.Dir(m.ManifestPath) }

// spec names the package for cargo. An id is exact, but is only a valid spec from cargo 1.77.
func (m *member) spec() string {
	if strings.Contains(m.ID, " ") {
		return m.Name + ":" + m.Version
	}
	return m.ID
}

// target is a library, binary or integration test.
type target struct {
	Name             string
	Kind             []string
	SrcPath          string   `json:"src_path"`
	RequiredFeatures []string `json:"required-features"`
	Test, Doctest    bool

	member *member
}

// kind is "lib", "bin", "test", "bench" or "example", as in cargo's flags.
func (t *target) kind() string {
	if slices.Contains([]string{"bin", "test", "bench", "example", "custom-build"}, t.Kind[0]) {
		return t.Kind[0]
	}
	return "lib"
}

func openProject(ctx context.Context, workspace trial.Workspace, dir string) (*project, error) {
	p := &project{Workspace: workspace, dir: dir, targetsOf: map[string][]*target{}}
	p.cache = filepath.Join(workspace.Cache, fmt.Sprintf("cargo-%.4x", sha256.Sum256([]byte(dir))))
	if err := p.prepare(); err != nil {
		return nil, fmt.Errorf("prepare the copy for cargo: %w", err)
	}
	printed, exit, err := p.cargo(ctx, proc.Build, nil, "metadata", "--no-deps", "--format-version=1")
	if err != nil {
		return nil, err
	}
	var metadata struct{ Packages []*member }
	if exit.Code != 0 || json.Unmarshal(printed, &metadata) != nil {
		return nil, &trial.BuildError{Output: exit.Output}
	}
	p.members = metadata.Packages
	for _, m := range p.members {
		for _, t := range m.Targets {
			t.member = m
		}
		p.findTestFiles(m)
	}
	return p, nil
}

// cargo runs a cargo command, and returns its standard output apart from the rest.
func (p *project) cargo(ctx context.Context, purpose proc.Purpose, env []string, args ...string) ([]byte, proc.Exit, error) {
	var printed bytes.Buffer
	exit, err := p.Launcher.Run(ctx, proc.Command{
		Args: slices.Concat([]string{"cargo"}, p.settings.flags, args), Dir: p.abs(p.dir),
		Env: slices.Concat(p.settings.env, env), Stdout: &printed, Purpose: purpose,
	})
	return printed.Bytes(), exit, err
}

func (p *project) abs(name string) string { return filepath.Join(p.Root, filepath.FromSlash(name)) }

// relative turns a path from cargo or rustc, which is absolute or starts at the workspace, into one of the tree.
func (p *project) relative(name string) string {
	if !filepath.IsAbs(name) {
		return path.Join(p.dir, filepath.ToSlash(name))
	}
	inside, err := filepath.Rel(p.Root, name)
	if err != nil {
		return name
	}
	return filepath.ToSlash(inside)
}

var (
	marksTests    = regexp.MustCompile(`#!?\[[^\]]*(test|quickcheck|parameterized)`)
	marksDoctests = regexp.MustCompile("(?m)^\\s*(//[/!]|/?\\*)\\s*(```|~~~)|doc\\s*=\\s*include_str!")
)

func (p *project) findTestFiles(m *member) {
	for _, file := range p.Tree.Under(p.relative(m.folder())) {
		if path.Ext(file) != ".rs" || p.owner(file) != m {
			continue
		}
		content := p.Tree.Read(file)
		for _, t := range p.targetsAround(m, file) {
			isSuite := t.kind() == "test" && p.relative(t.SrcPath) == file
			if t.Test && (isSuite || marksTests.Match(content)) || t.Doctest && marksDoctests.Match(content) {
				p.targetsOf[file] = append(p.targetsOf[file], t)
			}
		}
	}
}

// targetsAround returns the targets that have the file as their root, or else those whose root is nearest above it.
func (p *project) targetsAround(m *member, file string) []*target {
	for place := file; ; place = path.Dir(place) {
		found := slices.DeleteFunc(slices.Clone(m.Targets), func(t *target) bool {
			root := p.relative(t.SrcPath)
			return root != place && (path.Dir(root) != place || t.kind() == "custom-build")
		})
		if len(found) > 0 || place == path.Dir(place) {
			return found
		}
	}
}

// owner returns the member that holds a file, or nil.
func (p *project) owner(file string) *member {
	manifest := cargotoml.Owner(p.Tree, file)
	for _, m := range p.members {
		if manifest != nil && p.relative(m.folder()) == manifest.Dir {
			return m
		}
	}
	return nil
}

// withDependents adds the members that depend on the given ones, directly or not.
func (p *project) withDependents(members []*member) []*member {
	for i := 0; i < len(members); i++ {
		for _, m := range p.members {
			depends := slices.ContainsFunc(m.Dependencies, func(d struct{ Path string }) bool { return d.Path == members[i].folder() })
			if depends && !slices.Contains(members, m) {
				members = append(members, m)
			}
		}
	}
	return members
}

// hasOwnMain reports whether a target sets harness = false.
func (p *project) hasOwnMain(t *target) bool {
	manifest := cargotoml.In(p.Tree, p.relative(t.member.folder()))
	if manifest == nil {
		return false
	}
	tables := map[string][]cargotoml.Target{"lib": {manifest.Lib}, "bin": manifest.Bin, "test": manifest.Test, "bench": manifest.Bench, "example": manifest.Example}
	return slices.ContainsFunc(tables[t.kind()], func(table cargotoml.Target) bool {
		return cmp.Or(table.Name, t.Name) == t.Name && table.Harness != nil && !*table.Harness
	})
}

// isGuarded reports whether the probe rewrote a file of the package in this folder.
func (p *project) isGuarded(folder string) bool {
	dir := p.relative(folder)
	return slices.ContainsFunc(p.Guarded, func(file string) bool {
		owner := cargotoml.Owner(p.Tree, file)
		return owner != nil && owner.Dir == dir && path.Ext(file) == ".rs" && p.Tree.Has(file)
	})
}
