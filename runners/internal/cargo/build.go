package cargo

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// products holds what the builds of a session have made.
type products struct {
	// programs has an entry for every target that was asked for: "" if cargo left it out or it is broken.
	programs map[*target]string
	broken   map[*target]string
	// env holds the variables that build scripts and binaries add, by package id.
	env          map[string][]string
	libraryPaths []string
}

// message is one line of cargo's --message-format=json.
type message struct {
	Reason       string
	PackageID    string `json:"package_id"`
	ManifestPath string `json:"manifest_path"`
	Target       target
	Profile      struct{ Test bool }
	Executable   string
	Env          [][2]string
	OutDir       string   `json:"out_dir"`
	LinkedPaths  []string `json:"linked_paths"`
	Message      diagnostic
}

type diagnostic struct {
	Level, Rendered string
	Code            struct{ Code string }
	Spans           []span
	Children        []diagnostic
}

type span struct {
	FileName    string `json:"file_name"`
	LineStart   int    `json:"line_start"`
	ColumnStart int    `json:"column_start"`
	IsPrimary   bool   `json:"is_primary"`
	Text        []struct{ Text string }
	Expansion   *struct{ Span span }
}

// build compiles those of the targets that have no program yet. A package that is broken by no fault of the
// guards only costs its own tests, and those of its dependents.
func (p *project) build(ctx context.Context, targets []*target, built *products) error {
	for {
		targets = slices.DeleteFunc(slices.Clone(targets), func(t *target) bool {
			_, isDone := built.programs[t]
			return isDone || !t.Test
		})
		if len(targets) == 0 {
			return nil
		}
		args := slices.Concat([]string{"test", "--no-run", "--message-format=json"}, p.packageFlags(targets, built), targetFlags(targets))
		printed, exit, err := p.cargo(ctx, proc.Build, nil, args...)
		if err != nil {
			return err
		}
		failures := p.readMessages(printed, built)
		if exit.Code == 0 {
			p.keepLock()
			return p.finishBuild(ctx, targets, built)
		}
		if failure := p.buildError(failures, exit); !p.setAside(failures, failure, built) {
			return failure
		}
	}
}

// packageFlags selects the same packages on every call where it can, since cargo merges their features and
// would otherwise build the dependencies again.
func (p *project) packageFlags(targets []*target, built *products) []string {
	affected := p.withDependents(slices.DeleteFunc(slices.Clone(p.members), func(m *member) bool { return !p.isGuarded(m.folder()) }))
	var flags []string
	for _, m := range p.members {
		isWanted := slices.ContainsFunc(targets, func(t *target) bool { return t.member == m })
		isBroken := slices.ContainsFunc(m.Targets, func(t *target) bool { return built.broken[t] != "" })
		if isWanted || slices.Contains(affected, m) && !isBroken {
			flags = append(flags, "--package", m.spec())
		}
	}
	return flags
}

func targetFlags(targets []*target) []string {
	var flags []string
	for _, t := range targets {
		flag := "--" + t.kind() + "=" + t.Name
		if t.kind() == "lib" {
			flag = "--lib"
		}
		// Naming a target whose features are off is an error, while --tests just leaves it out.
		if len(t.RequiredFeatures) > 0 {
			flag = "--tests"
		}
		if !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	if slices.Contains(flags, "--tests") {
		return []string{"--tests"}
	}
	return flags
}

// readMessages notes what was built, and returns the errors.
func (p *project) readMessages(printed []byte, built *products) (failures []message) {
	for line := range bytes.Lines(printed) {
		var m message
		if json.Unmarshal(line, &m) != nil {
			continue // a procedural macro may print anything
		}
		switch {
		case m.Reason == "compiler-message" && m.Message.Level == "error":
			failures = append(failures, m)
		case m.Reason == "build-script-executed":
			built.env[m.PackageID] = append(built.env[m.PackageID], "OUT_DIR="+m.OutDir)
			for _, pair := range m.Env {
				built.env[m.PackageID] = append(built.env[m.PackageID], pair[0]+"="+pair[1])
			}
			for _, linked := range m.LinkedPaths {
				if _, folder, isInside := strings.Cut(linked, p.targetDir()); isInside {
					built.addLibraryPath(p.targetDir() + folder)
				}
			}
		case m.Executable != "" && m.Profile.Test:
			built.programs[p.targetOf(m)] = m.Executable
			built.addLibraryPath(filepath.Dir(m.Executable))
		case m.Executable != "":
			built.env[m.PackageID] = append(built.env[m.PackageID], "CARGO_BIN_EXE_"+m.Target.Name+"="+m.Executable)
		}
	}
	return failures
}

func (built *products) addLibraryPath(folder string) {
	if !slices.Contains(built.libraryPaths, folder) {
		built.libraryPaths = append(built.libraryPaths, folder)
	}
}

func (p *project) targetOf(m message) *target {
	for _, member := range p.members {
		for _, t := range member.Targets {
			if member.ID == m.PackageID && t.Name == m.Target.Name && slices.Equal(t.Kind, m.Target.Kind) {
				return t
			}
		}
	}
	return nil
}

// finishBuild marks the targets that cargo left out, and finds the standard library for those that load it.
func (p *project) finishBuild(ctx context.Context, targets []*target, built *products) error {
	isDynamic := false
	for _, t := range targets {
		built.programs[t] += ""
		isDynamic = isDynamic || slices.Contains(t.Kind, "proc-macro") || slices.Contains(t.Kind, "dylib")
	}
	if !isDynamic {
		return nil
	}
	exit, err := p.Launcher.Run(ctx, proc.Command{Args: []string{"rustc", "--print=target-libdir"}, Dir: p.abs(p.dir), Env: p.settings.env})
	built.addLibraryPath(strings.TrimSpace(exit.Output))
	return err
}

func (p *project) buildError(failures []message, exit proc.Exit) *trial.BuildError {
	failure := &trial.BuildError{}
	for _, m := range failures {
		if !strings.Contains(failure.Output, m.Message.Rendered) {
			failure.Output += m.Message.Rendered
			failure.Places = append(failure.Places, p.places(m.Message)...)
		}
	}
	if len(failure.Places) == 0 {
		failure.Output += exit.Output
	}
	return failure
}

// callsNonConst is the error at a constant's call of a function that has lost its const. A note points to that function.
const callsNonConst = "E0015"

func (p *project) places(d diagnostic) []trial.Place {
	spans := slices.Clone(d.Spans)
	for _, note := range d.Children {
		if d.Code.Code == callsNonConst {
			spans = append(spans, note.Spans...)
		}
	}
	var places []trial.Place
	for _, s := range spans {
		if !s.IsPrimary {
			continue
		}
		for s.Expansion != nil {
			s = s.Expansion.Span
		}
		place := trial.Place{File: p.relative(s.FileName), Line: s.LineStart}
		if len(s.Text) > 0 && s.ColumnStart > 0 {
			characters := []rune(s.Text[0].Text)
			place.Column = len(string(characters[:min(s.ColumnStart-1, len(characters))])) + 1
		}
		places = append(places, place)
	}
	return places
}

// setAside marks the targets that the failures break, unless the probe's own edits may be the cause.
// It reports whether that leaves less to build.
func (p *project) setAside(failures []message, failure *trial.BuildError, built *products) (shrank bool) {
	if slices.ContainsFunc(failures, func(m message) bool { return p.isGuarded(filepath.Dir(m.ManifestPath)) || p.targetOf(m) == nil }) ||
		slices.ContainsFunc(failure.Places, func(place trial.Place) bool { return slices.Contains(p.Guarded, place.File) }) {
		return false
	}
	for _, m := range failures {
		lost := []*target{p.targetOf(m)}
		if kind := lost[0].kind(); kind != "test" {
			for _, member := range p.withDependents([]*member{lost[0].member}) {
				lost = append(lost, member.Targets...)
			}
		}
		for _, t := range lost {
			if built.programs[t] == "" && built.broken[t] == "" {
				built.programs[t], built.broken[t], shrank = "", failure.Output, true
			}
		}
	}
	return shrank
}
