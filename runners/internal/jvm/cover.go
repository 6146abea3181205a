package jvm

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"gutcheck/internal/coverage"
	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

// Cover runs the tests under the build's own JaCoCo plugin.
func (Maven) Cover(ctx context.Context, workspace trial.Workspace, dir string) (coverage.Run, error) {
	if !buildMentions(workspace, dir, mavenBuildFile, "jacoco-maven-plugin") {
		return coverage.Run{}, fmt.Errorf("%w: add jacoco-maven-plugin to %s, or give an export with --jacoco or --cobertura",
			coverage.ErrNoTool, path.Join(dir, "pom.xml"))
	}
	const plugin = "org.jacoco:jacoco-maven-plugin"
	return maven.cover(ctx, workspace, dir,
		"--batch-mode", "--quiet", "-Dmaven.test.failure.ignore=true", plugin+":prepare-agent", "test", plugin+":report")
}

// Cover runs the tests under the build's own JaCoCo plugin.
func (Gradle) Cover(ctx context.Context, workspace trial.Workspace, dir string) (coverage.Run, error) {
	if !buildMentions(workspace, dir, gradleBuildFile, "jacoco") {
		return coverage.Run{}, fmt.Errorf("%w: apply the jacoco plugin in the Gradle build, or give an export with --jacoco "+
			"(Kover writes that format too)", coverage.ErrNoTool)
	}
	script := filepath.Join(workspace.State, "jacoco.gradle")
	content, _ := shims.ReadFile("shims/jacoco.gradle")
	if err := store.Write(script, content); err != nil {
		return coverage.Run{}, err
	}
	return gradle.cover(ctx, workspace, dir, "--no-daemon", "--console=plain", "--warning-mode=none", "--no-scan", "--continue",
		"--no-build-cache", "-Dorg.gradle.configuration-cache=false",
		"-Dorg.gradle.isolated-projects=false", "-Dorg.gradle.unsafe.isolated-projects=false",
		"-Pkotlin.compiler.execution.strategy=in-process", "--init-script", script, "gutcheckCoverage")
}

var (
	mavenBuildFile  = regexp.MustCompile(`(^|/)pom\.xml$`)
	gradleBuildFile = regexp.MustCompile(`\.gradle(\.kts)?$|(^|/)(buildSrc|build-logic)/`)
	jacocoOutput    = regexp.MustCompile(`(^|/)(target|build)/(.*/)?(jacoco\.xml|[^/]+\.exec)$`)
	failedTests     = regexp.MustCompile(`There (are test failures|were failing tests)|\[ERROR\] Tests run:`)
)

func buildMentions(workspace trial.Workspace, dir string, buildFile *regexp.Regexp, word string) bool {
	return slices.ContainsFunc(workspace.Tree.Under(dir), func(file string) bool {
		return buildFile.MatchString(file) && bytes.Contains(xmlComment.ReplaceAll(workspace.Tree.Read(file), nil), []byte(word))
	})
}

func (t tool) cover(ctx context.Context, workspace trial.Workspace, dir string, args ...string) (run coverage.Run, err error) {
	// The copy keeps its build folders, and JaCoCo adds to the counts that it finds there.
	for _, stale := range jacocoFiles(workspace.Root, dir) {
		if err := os.Remove(filepath.Join(workspace.Root, stale)); err != nil {
			return run, fmt.Errorf("remove old coverage from the copy: %w", err)
		}
	}
	command := proc.Command{Dir: filepath.Join(workspace.Root, dir), Env: []string{toolOptions(workspace.Launcher, tempDir(workspace.Launcher))}}
	command.Args = append(t.command(command.Dir), args...)
	err = run.Do(ctx, workspace.Launcher, command)
	run.Output, run.Failed = buildClutter.ReplaceAllString(run.Output, ""), run.Failed || failedTests.MatchString(run.Output)
	for _, file := range jacocoFiles(workspace.Root, dir) {
		if path.Ext(file) == ".xml" {
			run.Exports = append(run.Exports, coverage.Export{Format: coverage.JaCoCo, Path: filepath.Join(workspace.Root, file), Dir: path.Dir(file)})
		}
	}
	return run, err
}

// jacocoFiles lists the counts and reports in the copy's build folders.
func jacocoFiles(root, dir string) (files []string) {
	_ = fs.WalkDir(os.DirFS(root), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && jacocoOutput.MatchString(name) {
			files = append(files, name)
		}
		return nil // a folder that cannot be read holds no report
	})
	return files
}
