package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gutcheck/hooks/internal/client"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/text"
)

var errNotInstalled = errors.New("the hooks are not installed")

// HasHooks reports whether any client has hooks of gutcheck's, or settings that cannot be read.
func (s Setup) HasHooks() bool {
	return slices.ContainsFunc(s.Clients, func(c client.Client) bool {
		t, err := s.open(c)
		if err != nil {
			return true
		}
		found, _ := t.installed()
		return found.start != "" || found.stop != ""
	})
}

// Check says for each client whether its hooks work, and reports whether all do.
// Unless each is required, a client with no hook is passed over.
func (s Setup) Check(ctx context.Context, eachRequired bool) (healthy bool) {
	healthy = true
	checked := 0
	for _, c := range s.Clients {
		err := s.diagnose(ctx, c)
		switch {
		case errors.Is(err, errNotInstalled) && !eachRequired:
			continue
		case err != nil:
			healthy = false
			fmt.Fprintf(s.Out, "%s: not working: %s\n", c.Title, text.Block(err.Error()))
		default:
			fmt.Fprintf(s.Out, "%s: ok. The installed hooks opened a trial task and held it.\n  Not checked: %s\n", c.Title, s.advice(c))
		}
		checked++
	}
	if checked == 0 {
		fmt.Fprintf(s.Out, "No gutcheck hook is installed: run gutcheck install with one of --%s.\n", strings.Join(client.Names(), ", --"))
	}
	if OffByEnv() {
		healthy = false
		fmt.Fprintln(s.Out, "GUTCHECK_HOOK=off turns the hooks off: unset it.")
	}
	if OffSwitch(s.Repo) != "" {
		healthy = false
		fmt.Fprintf(s.Out, "%s turns the hooks off: delete it.\n", text.Line(OffSwitch(s.Repo)))
	}
	return healthy && checked > 0
}

func (s Setup) diagnose(ctx context.Context, c client.Client) error {
	t, err := s.open(c)
	if err != nil {
		return err
	}
	again := "run gutcheck install --" + c.Name
	found, err := t.installed()
	switch {
	case found.start == "" && found.stop == "":
		return fmt.Errorf("%w in %s: %s", errNotInstalled, t.shown, again)
	case found.start == "" || found.stop == "":
		return fmt.Errorf("%s lacks one of the two hooks: %s", t.shown, again)
	case err != nil:
		return fmt.Errorf("%s %w", t.shown, err)
	case found.timeout <= s.timeout():
		return fmt.Errorf("the client would not wait the %s that the gate may take: %s", s.timeout(), again)
	}
	dir := s.Repo.Root
	if c.Layout.InFolder {
		dir = filepath.Dir(t.path)
	}
	return trial(ctx, c, dir, found.start, found.stop)
}

// trial calls both hooks for a throwaway repository. Its task requires a report that does not exist, so the gate
// must hold it, and needs no test runner to do so.
func trial(ctx context.Context, c client.Client, dir, start, stop string) error {
	root, err := os.MkdirTemp("", "gutcheck-trial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(root) }()
	if _, err := (git.Repo{Root: root}).Run(ctx, "init", "--quiet"); err != nil {
		return err
	}
	payload := client.Sample("trial", root)
	if err := os.WriteFile(filepath.Join(root, task.ConfigFile), []byte("[gate]\nrequire-report = true\n"), 0o600); err != nil {
		return err
	}
	if _, err := call(ctx, dir, start, payload, c.PlainContext); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(root, "trial.go"), []byte("package trial\n\nfunc One() int { return 1 }\n"), 0o600); err != nil {
		return err
	}
	output, err := call(ctx, dir, stop, payload, false)
	if err == nil && !c.Blocks(output) {
		return fmt.Errorf("`%s` did not hold a task that was not done; it answered %s", stop, output)
	}
	return err
}

// call runs a hook's command line as a client does, and requires exit 0 and, unless the reply is plain text, JSON.
func call(ctx context.Context, dir, command string, payload []byte, plain bool) (string, error) {
	var launcher proc.Launcher
	defer launcher.Close()
	var stdout bytes.Buffer
	exit, err := launcher.Run(ctx, proc.Command{
		Args: asClientRuns(command), Dir: dir, Env: []string{"GUTCHECK_HOOK"}, Limit: time.Minute,
		Stdin: bytes.NewReader(payload), Stdout: &stdout,
	})
	output := strings.TrimSpace(stdout.String())
	notJSON := slices.ContainsFunc(strings.Split(output, "\n"), func(line string) bool { return !json.Valid([]byte(line)) })
	if err == nil && (exit.Code != 0 || notJSON && !plain) {
		err = fmt.Errorf("`%s` gave no valid reply (exit %d): %s\n  If gutcheck has moved, run gutcheck install again",
			command, exit.Code, text.Clip(strings.TrimSpace(output+" "+exit.Output), 500))
	}
	return output, err
}
