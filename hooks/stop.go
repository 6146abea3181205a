package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"gutcheck/features/config"
	"gutcheck/hooks/internal/client"
	"gutcheck/hooks/internal/decide"
	"gutcheck/hooks/internal/install"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
)

// longestCards keeps a block's whole text under the size at which Claude Code and Codex move it to a file.
const longestCards = 5500

func (h Hook) stop(ctx context.Context, gate Gate, repo git.Repo, event client.Event) (client.Reply, error) {
	// A hook that is installed twice fires twice, and the call that comes first speaks for both.
	path, err := task.LockPath(repo, gate.Session)
	if err != nil {
		return client.Reply{}, err
	}
	turn := flock.New(path)
	if first, err := turn.TryLock(); err == nil && !first {
		return client.Reply{}, nil
	}
	defer func() { _ = turn.Close() }()

	t, err := task.Load(ctx, repo, gate.Session)
	if err != nil {
		return client.Reply{}, err
	}
	survey, err := t.Survey(ctx)
	if err != nil {
		return client.Reply{}, err
	}
	stop := decide.Stop{State: survey.Digest(), Flags: h.Args, Continuing: event.Continuing}
	inputs := sync.OnceValue(func() string { return task.Inputs(ctx, repo) })
	if reply, known := quickReply(t, stop, inputs); known {
		return reply, t.Save()
	}
	settings, err := h.Settings.forTask(ctx, t)
	if err != nil {
		return client.Reply{}, err
	}
	if len(settings.Options.AllowConnect) > 0 { // what a server holds is not known, so no verdict stands for a later one
		inputs = func() string { return "" }
	}
	go inputs() // while the check starts
	verdict, err := h.checkApart(ctx, t, settings)
	if err != nil {
		return client.Reply{}, err
	}
	if t, err = task.Load(ctx, repo, gate.Session); err != nil { // the check has noted which tests failed
		return client.Reply{}, err
	}
	if len(verdict.Unchecked) > 0 && !readsAny(ctx, repo, verdict.Unchecked) {
		verdict.Summary = ""
	}
	stop.Inputs = inputs()
	stop.Tries = decide.Tries(cmp.Or(settings.Gate.Tries, t.Start.Tries), verdict.Strict)
	// If the count cannot be saved, the error lets the agent go: it could otherwise be sent back for ever.
	return reply(gate, verdict, decide.Release(&t.Stops, stop, verdict)), t.Save()
}

// readsAny is false where all the code is in other languages: a hook that is installed for every project keeps quiet there.
func readsAny(ctx context.Context, repo git.Repo, unchecked []string) bool {
	paths, _ := repo.Files(ctx)
	return decide.HasRole(append(paths, unchecked...), source.Production, source.TestCode)
}

// quickReply answers a stop at which nothing has changed, since the start or since the last verdict.
func quickReply(t *task.Task, stop decide.Stop, inputs func() string) (reply client.Reply, known bool) {
	switch {
	case t.Damaged:
		return reply, false
	case stop.State == t.Start.State && len(t.Failed) == 0:
		decide.Release(&t.Stops, stop, decide.Verdict{Outcome: decide.Done})
	case stop.State != t.Stops.State || !slices.Equal(stop.Flags, t.Stops.Flags) || t.Stops.Provisional:
		return reply, false
	case t.Stops.Inputs == "" || t.Stops.Inputs != inputs():
		return reply, false
	case len(t.Stops.Open) > 0:
		t.Stops.LetGo, reply.Note = true, decide.LetGo(decide.Unchanged, t.Stops.Open)
	}
	return reply, true
}

func reply(gate Gate, verdict decide.Verdict, letGo string) client.Reply {
	switch {
	case letGo != "":
		return client.Reply{Note: decide.LetGo(letGo, verdict.Titles()) + decide.Bullets(verdict.Notes)}
	case verdict.Outcome == decide.Held:
		closing := fmt.Sprintf("\n\nRepair these, confirm with `%s`, and then finish. If you think that one is wrong, say so in your answer.",
			gate.command(install.Program(), "check"))
		return client.Reply{Block: verdict.Cards(longestCards) + closing}
	case verdict.Summary == "" && len(verdict.Notes) == 0:
		return client.Reply{}
	}
	return client.Reply{Note: verdict.Brief()}
}

// checkApart runs gate check in a process of its own. A crash in a parser or another goroutine cannot be
// recovered, and its exit code of 2 would block the agent; a hang would lose the reply.
func (h Hook) checkApart(ctx context.Context, t *task.Task, settings config.Config) (verdict decide.Verdict, err error) {
	program, err := os.Executable()
	if err != nil {
		return verdict, err
	}
	limit := timeout(settings)
	budget := limit - min(limit/4, 10*time.Second)
	budget = min(budget, cmp.Or(settings.Options.TimeBudget, budget))
	var launcher proc.Launcher
	defer launcher.Close()
	var output bytes.Buffer
	exit, err := launcher.Run(ctx, proc.Command{
		Args: slices.Concat([]string{program, "gate", "check"}, h.Args,
			[]string{"--harness=", "--format=json", "--session=" + t.Session, "--time-budget=" + budget.String()}),
		Dir: t.Repo.Root, Limit: limit, Stdout: &output,
	})
	switch {
	case err != nil:
		return verdict, err
	case exit.TimedOut:
		return verdict, fmt.Errorf("no verdict came in %s: raise timeout under [gate] in gutcheck.toml, or set require-report", limit)
	case json.Unmarshal(output.Bytes(), &verdict) != nil:
		return verdict, errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(exit.Output), "gutcheck: "), "the check was killed"))
	}
	return verdict, nil
}
