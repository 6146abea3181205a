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
	"gutcheck/hooks/internal/usage"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
)

// longestCards keeps a block's whole text under the size at which Claude Code and Codex move it to a file.
const longestCards = 5500

// noInputs stands for the inputs of a verdict that ran no test, and so rests on the changed files alone.
const noInputs = "none"

// answer is the gate's word on one work tree.
type answer struct {
	repo git.Repo
	// result says what became of the stop there, and verdict is set if a check ran.
	result  usage.Result
	verdict decide.Verdict
	// why explains a result that rests on no verdict, and note is for the person.
	why, note string
}

func (u turn) stop(ctx context.Context, places places) client.Reply {
	var held []answer
	var notes []string
	for _, repo := range u.answersFor(places) {
		began := time.Now()
		a, err := u.stopIn(ctx, repo, places)
		if err != nil {
			a = answer{result: usage.Failed, why: cause(err), note: couldNotRun(err).Note}
		}
		a.repo = repo
		u.record(a, began)
		if a.result == usage.SentBack {
			held = append(held, a)
		}
		if a.note != "" {
			notes = append(notes, places.heading(repo)+a.note)
		}
	}
	var cards []string
	for _, a := range held {
		confirm := []string{"check"}
		if places.heading(a.repo) != "" {
			confirm = append(confirm, a.repo.Root)
		}
		cards = append(cards, fmt.Sprintf("%s%s\n\nRepair these, confirm with `%s`, and then finish. If you think that one is wrong, say so in your answer.",
			places.heading(a.repo), a.verdict.Cards(longestCards/len(held)), u.command(install.Program(), confirm...)))
	}
	return client.Reply{Block: strings.Join(cards, "\n\n"), Note: strings.Join(notes, "\n")}
}

func (u turn) record(a answer, began time.Time) {
	if a.result == "" {
		return
	}
	stop := usage.Stop{
		Time: began, Milliseconds: time.Since(began).Milliseconds(), Client: u.client, Session: u.Session, Subagent: u.event.Subagent,
		WorkTree: a.repo.Root, Result: a.result, Why: a.why,
	}
	for _, concern := range a.verdict.Open {
		stop.Open = append(stop.Open, usage.Concern{Key: concern.Key(), Title: concern.Title})
	}
	_ = usage.Append(a.repo, stop) // the reply matters more than its record
}

func (u turn) stopIn(ctx context.Context, repo git.Repo, places places) (a answer, err error) {
	if off := u.isOff(ctx, repo); off != "" {
		a = answer{result: usage.Skipped, why: "turned off by " + off}
		a.note, err = switchedOff(repo, u.Session, off)
		return a, err
	}
	if u.event.NoClaim != "" {
		return answer{result: usage.Skipped, why: u.event.NoClaim}, nil
	}
	// A hook that is installed twice fires twice, and the call that comes first speaks for both.
	path, err := task.LockPath(repo, u.Session)
	if err != nil {
		return a, err
	}
	lock := flock.New(path)
	if first, err := lock.TryLock(); err == nil && !first {
		return a, nil
	}
	defer func() { _ = lock.Close() }()

	t, err := task.Load(ctx, repo, u.Session)
	if err != nil {
		return a, err
	}
	if a, err = u.judge(ctx, t); err != nil {
		return a, err
	}
	t.Delegated = u.event.Subagent != ""
	if !u.event.Paused {
		a.note = strings.TrimSpace(strings.Join(append([]string{a.note}, u.uncheckedWork(ctx, t, places)...), "\n"))
	}
	// If the count cannot be saved, the error lets the agent go: it could otherwise be sent back for ever.
	return a, t.Save()
}

// judge answers a stop, and notes it in the task.
func (u turn) judge(ctx context.Context, t *task.Task) (answer, error) {
	repo := t.Repo
	state, inputs, err := look(ctx, t)
	if err != nil {
		return answer{}, err
	}
	stop := decide.Stop{State: state, Base: t.Base.Commit, Flags: u.flags, Continuing: u.event.Continuing, NewTurn: u.event.NewTurn, Opened: t.Opened}
	if u.event.Paused {
		return paused(t, stop), nil
	}
	if a, known := quickAnswer(t, stop, inputs); known {
		return a, nil
	}
	settings, err := u.Settings.forTask(ctx, t)
	if err != nil {
		return answer{}, err
	}
	if len(settings.Options.AllowConnect) > 0 { // what a server holds is not known, so no verdict stands for a later one
		inputs = func() string { return "" }
	}
	inputs() // before the check, so that an edit during it shows at the next stop
	verdict, err := u.checkApart(ctx, t, settings)
	if err != nil {
		return answer{}, err
	}
	if checked, err := task.Find(repo, u.Session); err == nil { // the check has noted which tests failed
		t.Failed = checked.Failed
	}
	if len(verdict.Unchecked) > 0 && !readsAny(ctx, repo, verdict.Unchecked) {
		verdict.Summary = ""
	}
	if stop.Inputs = noInputs; verdict.Outcome != decide.Done || verdict.Summary != "" {
		stop.Inputs = inputs()
	}
	stop.Tries = decide.Tries(cmp.Or(settings.Gate.Tries, t.Start.Tries), verdict.Strict)
	return word(verdict, decide.Release(&t.Stops, stop, verdict)), nil
}

// look returns the digest of the working tree, and a function for that of the other inputs, which is seldom needed.
func look(ctx context.Context, t *task.Task) (state string, inputs func() string, err error) {
	if last := t.Stops; last.Base == t.Base.Commit && last.Inputs != "" && last.Inputs != noInputs && task.Untouched(t.Repo, last.Inputs) {
		return last.State, func() string { return last.Inputs }, nil
	}
	survey, err := t.Survey(ctx)
	return survey.Digest(), sync.OnceValue(func() string { return task.Inputs(ctx, t.Repo) }), err
}

// paused tells the person once, since some background work never ends.
func paused(t *task.Task, stop decide.Stop) answer {
	a := answer{result: usage.Skipped, why: "waiting for background work"}
	if stop.State != t.Start.State && stop.State != t.Stops.State && !t.Stops.SaidPaused {
		t.Stops.SaidPaused, a.note = true, "gutcheck will check the agent's work once its background work has ended."
	}
	return a
}

// readsAny is false where all the code is in other languages: a hook that is installed for every project keeps quiet there.
func readsAny(ctx context.Context, repo git.Repo, unchecked []string) bool {
	paths, _ := repo.Files(ctx)
	return decide.HasRole(append(paths, unchecked...), source.Production, source.TestCode)
}

// quickAnswer answers a stop at which nothing has changed, since the start or since the last verdict.
func quickAnswer(t *task.Task, stop decide.Stop, inputs func() string) (a answer, known bool) {
	switch {
	case t.Damaged:
		return a, false
	case stop.State == t.Start.State && len(t.Failed) == 0:
		decide.Release(&t.Stops, stop, decide.Verdict{Outcome: decide.Done})
		return answer{result: usage.Passed, why: "nothing changed"}, true
	case stop.State != t.Stops.State || !slices.Equal(stop.Flags, t.Stops.Flags) || t.Stops.Provisional:
		return a, false
	case t.Stops.Inputs == "" || t.Stops.Inputs != noInputs && t.Stops.Inputs != inputs():
		return a, false
	case len(t.Stops.Open) > 0:
		t.Stops.LetGo, t.Stops.Streak = true, 0
		return answer{result: usage.LetGo, why: decide.Unchanged, note: decide.LetGo(decide.Unchanged, t.Stops.Open)}, true
	}
	return answer{result: usage.Skipped, why: "nothing changed since the last check"}, true
}

func word(verdict decide.Verdict, letGo string) answer {
	a := answer{result: usage.Passed, verdict: verdict, why: cmp.Or(verdict.Summary, "no source or test changed")}
	switch {
	case letGo != "":
		a.result, a.why, a.note = usage.LetGo, letGo, decide.LetGo(letGo, verdict.Titles())+decide.Bullets(verdict.Notes)
	case verdict.Outcome == decide.Held:
		a.result = usage.SentBack
	case verdict.Outcome == decide.Unknown:
		a.result, a.note = usage.Unknown, verdict.Brief()
	case verdict.Summary != "" || len(verdict.Notes) > 0:
		a.note = verdict.Brief()
	}
	return a
}

// checkApart runs gate check in a process of its own. A crash in a parser or another goroutine cannot be
// recovered, and its exit code of 2 would block the agent; a hang would lose the reply.
func (u turn) checkApart(ctx context.Context, t *task.Task, settings config.Config) (verdict decide.Verdict, err error) {
	if u.prober != nil {
		return u.verdict(ctx, t.Repo.Root)
	}
	program, err := os.Executable()
	if err != nil {
		return verdict, err
	}
	limit := max(timeout(settings)-time.Since(u.began), time.Millisecond) // work trees share it
	budget := limit - min(limit/4, 10*time.Second)
	budget = min(budget, cmp.Or(settings.Options.TimeBudget, budget))
	var launcher proc.Launcher
	defer launcher.Close()
	var output bytes.Buffer
	exit, err := launcher.Run(ctx, proc.Command{
		Args: slices.Concat([]string{program, "gate", "check"}, u.flags,
			[]string{"--harness=", "--format=json", "--session=" + t.Session, "--time-budget=" + budget.String()}),
		Dir: t.Repo.Root, Limit: limit, Stdout: &output,
	})
	switch {
	case err != nil:
		return verdict, err
	case exit.TimedOut:
		return verdict, fmt.Errorf("no verdict came in %s: raise timeout under [gate] in gutcheck.toml, or set require-report", timeout(settings))
	case json.Unmarshal(output.Bytes(), &verdict) != nil:
		return verdict, errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(exit.Output), "gutcheck: "), "the check was killed"))
	}
	return verdict, nil
}
