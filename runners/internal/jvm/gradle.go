package jvm

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

// Gradle is the runner "gradle".
type Gradle struct{}

var gradle = tool{name: "Gradle", program: "gradle", wrapper: "gradlew", wrapperFolder: "gradle/wrapper", home: ".gradle"}

// Name returns "gradle".
func (Gradle) Name() string { return "gradle" }

// Languages returns Java and Kotlin.
func (Gradle) Languages() []string { return languages }

// Detect returns the folders with a settings file, and those with a build file that no settings file stands above.
func (Gradle) Detect(tree *source.Tree, _ bool) []string {
	var folders []string
	for _, settings := range slices.DeleteFunc(tree.Named("settings.gradle", "settings.gradle.kts"), notAProject.MatchString) {
		folders = append(folders, path.Dir(settings))
	}
	withSettings := slices.Clone(folders)
	for _, build := range slices.DeleteFunc(tree.Named("build.gradle", "build.gradle.kts"), notAProject.MatchString) {
		if !slices.ContainsFunc(withSettings, func(dir string) bool { return source.Within(build, dir) }) {
			folders = append(folders, path.Dir(build))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Locate finds the project's wrapper, or else gradle.
func (Gradle) Locate(_ context.Context, tree *source.Tree, dir string) (trial.Installation, error) {
	found, err := gradle.locate(tree, dir)
	if err == nil {
		plantGradle(found.Planted)
	}
	return found, err
}

// Start builds what the test tasks depend on. The test tasks themselves never run, so none can be up to date.
func (Gradle) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	suitesFolder, err := newSuitesFolder(workspace)
	if err != nil {
		return nil, err
	}
	// These paths are the same for every probe, or no daemon would fit the next one.
	own := filepath.Join(workspace.Cache, "gradle")
	script, temp := filepath.Join(own, "init.gradle"), filepath.Join(own, "tmp")
	content, _ := shims.ReadFile("shims/init.gradle")
	if err := store.Write(script, content); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(temp, 0o755); err != nil {
		return nil, err
	}
	command := proc.Command{Dir: filepath.Join(workspace.Root, dir), Purpose: proc.BuildWithDaemon, Env: []string{toolOptions(workspace.Launcher, temp)}}
	command.Args = slices.Concat(gradle.command(command.Dir), daemonOptions(workspace.Launcher, command.Dir, own), []string{
		"--quiet", "--console=plain", "--warning-mode=none", "--no-scan", "--no-configure-on-demand", "--init-script", script,
		// Guarded classes stay out of caches that other builds read.
		"--no-build-cache", "-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.unsafe.configuration-cache=false",
		"-Dorg.gradle.isolated-projects=false", "-Dorg.gradle.unsafe.isolated-projects=false",
		// Kotlin's own daemon would be shared with the user's builds.
		"-Pkotlin.compiler.execution.strategy=in-process", "-Pkotlin.kmp.separateCompilation=false",
		"-Pgutcheck.suites=" + suitesFolder, "gutcheckSuites",
	})
	session, err := gradle.build(ctx, workspace, command, suitesFolder)
	if ctx.Err() != nil {
		stopDaemon(suitesFolder)
	}
	return session, err
}

var noDaemon = regexp.MustCompile(`(?m)(^\s*|-D)org\.gradle\.daemon\s*[=:]\s*false`)

// daemonOptions keeps our daemons in a registry of their own: ours cannot write to the user's tree, so the user's
// builds must never find one. A daemon outlives the probe only where the user's own builds leave one.
func daemonOptions(launcher *proc.Launcher, project, own string) []string {
	registry := filepath.Join(own, "daemons")
	if launcher.Jail != nil {
		registry = filepath.Join(registry, launcher.Jail.Key())
	}
	options := []string{"-Dorg.gradle.daemon.registry.base=" + registry}
	settings := launcher.Getenv("GRADLE_OPTS")
	for _, folder := range []string{project, gradleUserHome()} {
		content, _ := os.ReadFile(filepath.Join(folder, "gradle.properties"))
		settings += "\n" + string(content)
	}
	if noDaemon.MatchString(settings) || launcher.Getenv("CI") != "" {
		return append(options, "--no-daemon")
	}
	return append(options, "-Dorg.gradle.daemon.idletimeout=900000")
}

// stopDaemon ends the daemon of an interrupted build, which has left the process group that the launcher ends.
func stopDaemon(suitesFolder string) {
	content, _ := os.ReadFile(filepath.Join(suitesFolder, "daemon.pid"))
	if pid, err := strconv.Atoi(string(content)); err == nil && pid > 0 {
		if daemon, err := os.FindProcess(pid); err == nil {
			_ = daemon.Kill() // it may have ended with its client
		}
	}
}

func gradleUserHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, gradle.home))
}
