package jvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/jvmruntime"
	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// maxInlineClassPath is under what Linux allows for one argument.
const maxInlineClassPath = 120 << 10

// job is one request to the driver, which reads only names with lists of strings. Its first job holds the suite's settings.
type job struct {
	host.Job `json:"-"`
	Says     map[string][]string `json:"says"`
}

// worker is one JVM that runs the driver for one suite.
type worker struct {
	host.Process
	suite  *suite
	folder *trial.Folder
	// unspoilt is set while the loaded classes have run with no mutant, or have passed a control since the last one.
	unspoilt bool
}

// Stop ends the JVM, and removes its run folder.
func (w *worker) Stop() {
	w.Process.Stop()
	w.folder.Close()
}

// acquire returns a worker that nothing else uses.
func (s *session) acquire(ctx context.Context, described *suite, fresh bool) (*worker, error) {
	if w, found := s.idle.Take(func(w *worker) bool { return w.suite == described && !fresh }); found {
		return w, nil
	}
	folder, err := trial.OpenFolder(s.workspace.State, trial.Run{})
	if err != nil {
		return nil, err
	}
	w := &worker{Process: host.Process{Workspace: s.workspace}, suite: described, folder: folder}
	if err := w.start(ctx); err != nil {
		w.Stop()
		return nil, err
	}
	return w, nil
}

func (s *session) release(w *worker, stop bool) {
	if w != nil && stop {
		w.Stop()
	} else if w != nil {
		s.idle.Release(w)
	}
}

func driverFor(described *suite) library {
	files := withRuntime("driver")
	maps.DeleteFunc(files, func(name string, _ []byte) bool {
		class := strings.TrimSuffix(filepath.Base(name), ".java")
		return class != described.Framework && slices.Contains([]string{platform, junit4}, class)
	})
	var jars, names []string
	for _, entry := range described.ClassPath {
		if name := filepath.Base(entry); strings.HasPrefix(name, "junit") || strings.HasPrefix(name, "opentest4j") {
			jars, names = append(jars, entry), append(names, name)
		}
	}
	// It is compiled for Java 8, so one copy serves every JDK.
	return library{files, strings.Join(names, " "), func() (string, []string, error) { return described.Java, jars, nil }}
}

func (w *worker) start(ctx context.Context) error {
	launcher := w.Workspace.Launcher
	driver, err := driverFor(w.suite).classes(ctx, launcher)
	if err != nil {
		return err
	}
	classPath, err := w.classPathOption(driver)
	if err = errors.Join(err, os.MkdirAll(w.suite.WorkingDir, 0o755)); err != nil {
		return err
	}
	options := w.suite.jvmOptions(tempDir(launcher), launcher.Getenv("JAVA_TOOL_OPTIONS")+" "+launcher.Getenv("JDK_JAVA_OPTIONS"))
	w.Command = proc.Command{
		Args: slices.Concat([]string{w.suite.Java}, jvmruntime.Confined(launcher.Getenv), options, classPath, []string{"gutcheck.driver.Main"}),
		Dir:  w.suite.WorkingDir, Env: append(slices.Clone(w.suite.Environment), w.folder.Env()),
	}
	seen, err := w.Do(ctx, &job{Job: host.Job{Limit: host.StartLimit}, Says: w.suite.settings(w.Workspace.Root)})
	if err == nil && !seen.Done {
		err = fmt.Errorf("the JVM for the tests of %s did not start:\n%s", w.suite.Name, seen.Output)
	}
	return err
}

// classPathOption puts a long class path in a file of arguments, which Java reads since version 9.
func (w *worker) classPathOption(driver string) ([]string, error) {
	classPath := joinPaths(append(slices.Clone(w.suite.ClassPath), driver))
	if len(classPath) < maxInlineClassPath {
		return []string{"-cp", classPath}, nil
	}
	file := filepath.Join(w.folder.Path, "arguments")
	return []string{"@" + file}, store.Write(file, []byte(`-cp "`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(classPath)+`"`))
}

// tempDir is the launcher's private one. The JVM does not read TMPDIR by itself.
func tempDir(launcher *proc.Launcher) string { return cmp.Or(launcher.Getenv("TMPDIR"), os.TempDir()) }
