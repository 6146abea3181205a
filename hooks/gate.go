// Package hooks is the agent gate: it holds a task until its tests are sound, speaks to coding agents through
// their hooks, and installs those. It serves the gutcheck command.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"

	"gutcheck/features/check"
	"gutcheck/hooks/internal/decide"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/text"
)

// Gate guards the task of one agent session, or with no Session the one that a person opens by hand.
type Gate struct {
	Session  string
	Settings Settings
	// prober stands in for the real probe, if set.
	prober decide.Prober
}

// Open starts a task in the repository that holds dir, and tells the agent how to check its work.
// A task that is already open keeps its start.
func (g Gate) Open(ctx context.Context, dir string, w io.Writer) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	t, kept, err := g.open(ctx, repo)
	if err != nil {
		return err
	}
	state := fmt.Sprintf("Task opened at %.7s.", t.Start.Commit)
	if kept {
		state = fmt.Sprintf("A task is already open, since %.7s. To start anew, run %s first.", t.Start.Commit, g.command("gutcheck", "close"))
	}
	_, err = fmt.Fprintf(w, "%s\n%s\n", state, g.briefing(t, "gutcheck"))
	return err
}

func (g Gate) open(ctx context.Context, repo git.Repo) (t *task.Task, kept bool, err error) {
	if t, err = task.Find(repo, g.Session); err != nil {
		return nil, false, err
	}
	settings, err := g.Settings.today(repo.Root)
	if err != nil {
		return nil, false, err
	}
	terms, began := task.SessionTerms(repo, g.Session)
	switch kept = t.Opened || t.Stops.Blocks > 0; {
	case kept:
		then, _ := g.Settings.atStart(ctx, t) // a file that could not be read set no number
		settings.Gate.Tries = then.Gate.Tries
	case began:
		err = t.Follow(ctx, terms)
	default:
		err = t.Open(ctx)
	}
	if err != nil {
		return nil, false, err
	}
	t.Start.Strict = t.Start.Strict || settings.Gate.Strict
	t.Start.RequireReport = t.Start.RequireReport || settings.Gate.RequireReport
	if t.Start.Tries == 0 {
		t.Start.Tries = settings.Gate.Tries
	}
	if !began && g.Session != "" && g.Session != unnamed {
		err = task.BeginSession(repo, g.Session, t.Start.Terms)
	}
	return t, kept, errors.Join(err, t.Save())
}

func (g Gate) command(program string, args ...string) string {
	words := append([]string{program, "gate"}, args...)
	if g.Session != "" {
		words = append(words, "--session="+g.Session)
	}
	return proc.Quote(words...)
}

func (g Gate) briefing(t *task.Task, program string) string {
	words := "gutcheck checks your tests when you finish: it runs them on the old code and breaks each function that you changed. " +
		"A test that cannot notice is hollow, and the test of a fix should fail on the old code. " +
		"Assert real results, and do not delete, skip or weaken a test to get past it.\n" +
		fmt.Sprintf("Check your work as you go with `%s`, which prints a card for each thing to repair.", g.command(program, "check"))
	if g.Session != "" {
		words += " If your sandbox keeps it from running, go on: the check at the end runs outside."
	}
	if t.Start.Strict {
		words += "\nThis task is strict: a test must also fail for each small edit of the lines that you change. " +
			"Where no test could, say why with `gutcheck ignore ID --propose --reason TEXT`."
	}
	return words
}

// Check writes the verdict on the task in a format (agent, text or json), and returns its exit code:
// 0 when the task is done, 1 when it is not, and 2 when the gate could not tell.
func (g Gate) Check(ctx context.Context, dir, format string, w io.Writer) (int, error) {
	const couldNotTell = 2
	verdict, err := g.verdict(ctx, dir)
	if err != nil {
		return couldNotTell, err
	}
	switch format {
	case "json":
		err = writeJSON(w, verdict)
	case "text":
		_, err = fmt.Fprintln(w, verdict.Brief())
	default:
		_, err = fmt.Fprintln(w, verdict.Cards(0))
	}
	return map[decide.Outcome]int{decide.Done: 0, decide.Held: 1, decide.Unknown: couldNotTell}[verdict.Outcome], err
}

func (g Gate) verdict(ctx context.Context, dir string) (decide.Verdict, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return decide.Verdict{}, err
	}
	t, err := task.Load(ctx, repo, g.Session)
	if err != nil {
		return decide.Verdict{}, err
	}
	settings, err := g.Settings.forTask(ctx, t)
	if err != nil {
		return decide.Verdict{}, err
	}
	if g.prober == nil {
		g.prober = check.Run
	}
	verdict, err := decide.Check(ctx, t, settings, g.prober)
	if err != nil || !t.Opened && g.Session == "" {
		return verdict, err
	}
	// An agent's sandbox may keep it out of the git directory, and the verdict holds all the same.
	if err := t.Save(); err != nil {
		verdict.Notes = append(verdict.Notes, text.Line("This check could not be recorded: "+err.Error()))
	}
	return verdict, nil
}

// Close forgets the task.
func (g Gate) Close(ctx context.Context, dir string, w io.Writer) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	found, err := task.Close(repo, g.Session)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, map[bool]string{true: "Task closed.", false: "No task was open."}[found])
	return err
}

// IsOpen reports whether the task has been opened and not closed.
func (g Gate) IsOpen(repo git.Repo) bool {
	t, err := task.Find(repo, g.Session)
	return err == nil && t.Opened
}
