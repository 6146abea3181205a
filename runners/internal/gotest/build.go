package gotest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// build compiles test binaries. They keep their place between probes, so that an unchanged one is not linked again.
func (s *session) build(ctx context.Context, packages []*testPackage) error {
	if len(packages) == 0 {
		return nil
	}
	overlay, err := s.writeOverlay(packages)
	if err != nil {
		return fmt.Errorf("prepare the Go test harness: %w", err)
	}
	// One call can write many binaries to a folder, if their names differ.
	batches := map[string][]*testPackage{}
	for _, pkg := range packages {
		name := s.binaryName(pkg)
		folder := filepath.Join(s.workspace.Cache, "go", fmt.Sprintf("%.4x-%d", sha256.Sum256([]byte(s.module.Dir)), s.binaries[name]))
		batches[folder] = append(batches[folder], pkg)
		s.binaries[name]++
	}
	for folder, batch := range batches {
		if err := s.buildBatch(ctx, overlay, folder, batch); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) binaryName(pkg *testPackage) string {
	name := gobuild.BaseName(s.module.ImportPath(pkg.dir)) + ".test"
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func (s *session) buildBatch(ctx context.Context, overlay, folder string, batch []*testPackage) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return fmt.Errorf("make a folder for Go test binaries: %w", err)
	}
	exit, err := s.workspace.Launcher.Run(ctx, s.buildCommand(overlay, folder, batch))
	switch {
	case err != nil:
		return err
	case exit.Code == 0:
		for _, pkg := range batch {
			pkg.binary = filepath.Join(folder, s.binaryName(pkg))
		}
		return nil
	}
	places := s.places(exit.Output)
	guarded := slices.ContainsFunc(places, func(place trial.Place) bool { return s.isGuarded(path.Dir(place.File)) })
	if guarded || len(batch) == 1 && s.isGuarded(batch[0].dir) {
		return &trial.BuildError{Output: strings.TrimSpace(exit.Output), Places: places}
	}
	if len(batch) == 1 {
		batch[0].broken = strings.TrimSpace(exit.Output)
		return nil
	}
	for _, pkg := range batch {
		if err := s.buildBatch(ctx, overlay, folder, []*testPackage{pkg}); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) buildCommand(overlay, folder string, batch []*testPackage) proc.Command {
	output := folder + string(filepath.Separator)
	if len(batch) == 1 {
		output += s.binaryName(batch[0])
	}
	args := []string{"go", "test", "-c", "-vet=off", "-cover=false", "-json=false", "-overlay", overlay, "-o", output}
	if s.tool.Flag("ldflags") == "" {
		args = append(args, "-ldflags=-s -w") // as "go test" links a binary that it will not keep
	}
	for _, pkg := range batch {
		args = append(args, "./"+s.module.Relative(pkg.dir))
	}
	return proc.Command{Args: args, Dir: s.inCopy(s.module.Dir), Env: s.tool.buildEnv, Purpose: proc.Build}
}

func (s *session) isGuarded(dir string) bool {
	return slices.ContainsFunc(s.workspace.Guarded, func(name string) bool { return path.Dir(name) == dir })
}

var errorPlace = regexp.MustCompile(`(?m)^(\S[^\n]*?\.go):(\d+)(?::(\d+))?: `)

// places reads the compiler's errors, which it gives relative to the module's folder.
func (s *session) places(output string) []trial.Place {
	var places []trial.Place
	for _, match := range errorPlace.FindAllStringSubmatch(output, -1) {
		name := match[1]
		if !filepath.IsAbs(name) {
			name = filepath.Join(s.inCopy(s.module.Dir), name)
		}
		if name, err := filepath.Rel(s.workspace.Root, name); err == nil && filepath.IsLocal(name) {
			place := trial.Place{File: filepath.ToSlash(name)}
			place.Line, _ = strconv.Atoi(match[2])
			place.Column, _ = strconv.Atoi(match[3])
			places = append(places, place)
		}
	}
	return places
}
