package jvm

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// Maven is the runner "maven".
type Maven struct{}

var maven = tool{name: "Maven", program: "mvn", wrapper: "mvnw", wrapperFolder: ".mvn/wrapper", home: ".m2"}

// Name returns "maven".
func (Maven) Name() string { return "maven" }

// Languages returns Java and Kotlin.
func (Maven) Languages() []string { return languages }

var (
	xmlComment  = regexp.MustCompile(`(?s)<!--.*?-->`)
	moduleEntry = regexp.MustCompile(`<(?:module|subproject)>\s*([^<]*?)\s*</`)
	// notAProject matches the folders that hold builds as test data, or the logic of another build.
	notAProject = regexp.MustCompile(`(^|/)(src|target|build|buildSrc|build-logic|node_modules|testdata)/`)
)

// Detect returns the folders of the POMs that are no module of another. A folder that Gradle's wrapper builds is left to it.
func (Maven) Detect(tree *source.Tree, forced bool) []string {
	poms := slices.DeleteFunc(tree.Named("pom.xml"), notAProject.MatchString)
	modules := map[string]bool{}
	for _, pom := range poms {
		for _, match := range moduleEntry.FindAllSubmatch(xmlComment.ReplaceAll(tree.Read(pom), nil), -1) {
			modules[path.Join(path.Dir(pom), strings.TrimSuffix(string(match[1]), "pom.xml"))] = true
		}
	}
	var folders []string
	for _, pom := range poms {
		dir := path.Dir(pom)
		prefersGradle := tree.Has(path.Join(dir, gradle.wrapper)) && !tree.Has(path.Join(dir, maven.wrapper))
		if !modules[dir] && (forced || !prefersGradle) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// Locate finds the project's wrapper, or else mvn.
func (Maven) Locate(_ context.Context, tree *source.Tree, dir string) (trial.Installation, error) {
	found, err := maven.locate(tree, dir)
	if err == nil {
		plantMaven(found.Planted, tree, dir)
	}
	return found, err
}

// Start compiles the project and its tests. Nothing is packaged or installed: modules see each other's classes.
func (Maven) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	suitesFolder, err := newSuitesFolder(workspace)
	if err != nil {
		return nil, err
	}
	command := proc.Command{
		Dir: filepath.Join(workspace.Root, dir), Purpose: proc.Build,
		Env: []string{toolOptions(workspace.Launcher, tempDir(workspace.Launcher))},
	}
	command.Args = append(maven.command(command.Dir), "--batch-mode")
	installed, err := maven.locate(workspace.Tree, dir)
	if err != nil {
		return nil, err
	}
	files := withRuntime("maven")
	files["META-INF/sisu/javax.inject.Named"] = []byte("gutcheck.maven.Extension\ngutcheck.maven.Toolchains\n")
	extension, err := library{files, installed.Version, func() (string, []string, error) {
		return mavenHome(ctx, workspace.Launcher, command)
	}}.classes(ctx, workspace.Launcher)
	if err != nil {
		return nil, err
	}
	command.Args = append(command.Args, "--quiet", "-Dmaven.ext.class.path="+extension, "-Dgutcheck.suites="+suitesFolder, "process-test-classes")
	return maven.build(ctx, workspace, command, suitesFolder)
}

var (
	mavenHomeLine = regexp.MustCompile(`(?m)^Maven home: (.+)`)
	javaHomeLine  = regexp.MustCompile(`(?m)(?:^Java home|, runtime): (.+)`)
)

// mavenHome asks Maven which java program it runs on, and where its own libraries are.
func mavenHome(ctx context.Context, launcher *proc.Launcher, command proc.Command) (java string, classPath []string, err error) {
	command.Args = append(slices.Clone(command.Args), "--version")
	exit, err := launcher.Run(ctx, command)
	if err != nil {
		return "", nil, err
	}
	output := buildClutter.ReplaceAllString(exit.Output, "")
	home, javaHome := mavenHomeLine.FindStringSubmatch(output), javaHomeLine.FindStringSubmatch(output)
	if home == nil || javaHome == nil {
		return "", nil, fmt.Errorf("%s does not work:\n%s", proc.Quote(command.Args...), output)
	}
	return filepath.Join(javaHome[1], "bin", "java"), []string{filepath.Join(home[1], "lib", "*")}, nil
}
