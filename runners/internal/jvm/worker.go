package jvm

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

const (
	startLimit = 2 * time.Minute
	// maxInlineClassPath is under what Linux allows for one argument.
	maxInlineClassPath = 120 << 10
)

// worker is one JVM that runs the driver for one suite.
type worker struct {
	suite    *suite
	process  *proc.Process
	folder   *trial.Folder
	requests io.WriteCloser
	events   chan event
	// unspoilt is set while the loaded classes have run with no mutant, or have passed a control since the last one.
	unspoilt bool
}

// ending is how a request ended.
type ending int

const (
	finished ending = iota
	outOfTime
	died
)

func startWorker(ctx context.Context, workspace trial.Workspace, described *suite) (*worker, error) {
	driver, err := driverFor(described).classes(ctx, workspace.Launcher)
	if err != nil {
		return nil, err
	}
	folder, err := trial.OpenFolder(workspace.State, trial.Run{})
	if err != nil {
		return nil, err
	}
	w := &worker{suite: described, folder: folder, events: make(chan event, 256)}
	if err := w.launch(ctx, workspace, driver); err != nil {
		folder.Close()
		return nil, err
	}
	if w.ask(ctx, described.settings(workspace.Root), time.Now().Add(startLimit), func(event) {}) != finished {
		output := w.stop()
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("the JVM for the tests of %s did not start:\n%s", described.Name, output))
	}
	return w, nil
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

func (w *worker) launch(ctx context.Context, workspace trial.Workspace, driver string) error {
	launcher := workspace.Launcher
	classPath, err := w.classPathOption(driver)
	if err != nil {
		return err
	}
	input, requests, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	output, events := io.Pipe()
	options := w.suite.jvmOptions(tempDir(launcher), launcher.Getenv("JAVA_TOOL_OPTIONS")+" "+launcher.Getenv("JDK_JAVA_OPTIONS"))
	command := proc.Command{
		Args: slices.Concat([]string{w.suite.Java}, options, classPath, []string{"gutcheck.driver.Main"}),
		Dir:  w.suite.WorkingDir, Env: append(slices.Clone(w.suite.Environment), w.folder.Env()), Stdin: input, Stdout: events,
	}
	if err = os.MkdirAll(command.Dir, 0o755); err == nil {
		// A warm worker outlives the call that started it.
		w.process, err = launcher.Start(context.WithoutCancel(ctx), command)
	}
	if err != nil {
		_ = requests.Close()
		return err
	}
	w.requests = requests
	go func() {
		w.process.Wait()
		_ = events.Close()
	}()
	go w.read(output)
	return nil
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

// read passes on the driver's events, and drops whatever else a test's child process prints.
func (w *worker) read(output io.Reader) {
	defer close(w.events)
	lines := bufio.NewReaderSize(output, 1<<20)
	for {
		line, err := lines.ReadSlice('\n')
		var next event
		if json.Unmarshal(line, &next) == nil && next.Kind != "" {
			w.events <- next
		}
		if err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // ReadSlice returns it bare
			return
		}
	}
}

// ask sends a request and hands each event of the answer to handle. The zero deadline is none.
// Unless the request finished, the worker is of no more use.
func (w *worker) ask(ctx context.Context, request url.Values, deadline time.Time, handle func(event)) ending {
	// If the JVM is gone the write fails, and the events end.
	_, _ = io.WriteString(w.requests, request.Encode()+"\n")
	var expired <-chan time.Time
	if !deadline.IsZero() {
		expired = time.After(time.Until(deadline))
	}
	for {
		select {
		case next, open := <-w.events:
			if !open {
				return died
			}
			if next.Kind == "done" {
				return finished
			}
			handle(next)
		case <-expired:
			return outOfTime
		case <-ctx.Done():
			return died
		}
	}
}

// stop ends the JVM and returns what it printed.
func (w *worker) stop() string {
	go func() {
		for range w.events { //nolint:revive // unread events would block the end of the process
		}
	}()
	exit := w.process.Stop()
	_ = w.requests.Close()
	w.folder.Close()
	return exit.Output
}

// tempDir is the launcher's private one. The JVM does not read TMPDIR by itself.
func tempDir(launcher *proc.Launcher) string { return cmp.Or(launcher.Getenv("TMPDIR"), os.TempDir()) }
