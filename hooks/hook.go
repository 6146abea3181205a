package hooks

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"gutcheck/hooks/internal/client"
	"gutcheck/hooks/internal/decide"
	"gutcheck/hooks/internal/install"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/git"
	"gutcheck/internal/secret"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
)

// unnamed is the session of a client that gives no id.
const unnamed = "unnamed"

// Clients lists the names of the coding agents that have hooks.
func Clients() []string { return client.Names() }

// Hook answers one event of a coding agent's, in that client's own terms. It never fails: it tells the person.
type Hook struct {
	Client string
	// Start is set for the start of a session, and not for the agent's stop.
	Start bool
	// Args are the flags that Settings merges, to be passed on to gate check.
	Settings       Settings
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run reads the event and writes the reply.
func (h Hook) Run(ctx context.Context) {
	caller, err := client.Named(h.Client)
	var event client.Event
	if err == nil {
		event, caller, err = caller.Read(h.Stdin)
	}
	var reply client.Reply
	if err == nil {
		reply, err = h.answer(ctx, event)
	}
	if err != nil {
		reply = couldNotRun(err)
	}
	caller.Write(h.Stdout, h.Stderr, h.Start, reply)
}

// Fail writes the reply of a hook that could not run at all.
func (h Hook) Fail(err error) {
	caller, _ := client.Named(h.Client)
	caller.Write(h.Stdout, h.Stderr, h.Start, couldNotRun(err))
}

func couldNotRun(err error) client.Reply {
	const longest = 1500
	if install.OffByEnv() {
		return client.Reply{}
	}
	cause := secret.New(os.Environ(), nil, nil).Text(err.Error())
	return client.Reply{Note: "gutcheck could not run, so the agent's work is not checked: " + text.Block(text.Clip(cause, longest))}
}

func (h Hook) answer(ctx context.Context, event client.Event) (client.Reply, error) {
	if install.OffByEnv() || event.Aborted {
		return client.Reply{}, nil
	}
	repo, found, err := project(ctx, event.Dirs)
	if !found {
		return client.Reply{}, err
	}
	gate := Gate{Session: cmp.Or(event.Session, unnamed), Settings: h.Settings}
	if off := install.OffSwitch(repo); off != "" && !gate.outlastsOffSwitch(ctx, repo) {
		return switchedOff(repo, gate.Session, off)
	}
	if h.Start {
		return start(ctx, gate, repo, event)
	}
	return h.stop(ctx, gate, repo, event)
}

// project returns the first of the folders that is in a repository.
func project(ctx context.Context, dirs []string) (repo git.Repo, found bool, err error) {
	for _, dir := range dirs {
		// The agent may have removed the folder that it was in.
		for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
			dir = filepath.Dir(dir)
		}
		if repo, err = git.Open(ctx, dir); !errors.Is(err, git.ErrNoRepository) {
			return repo, err == nil, err
		}
	}
	return repo, false, nil
}

// outlastsOffSwitch is true of a strict task that is under way: the switch came after its start, perhaps from the agent.
func (g Gate) outlastsOffSwitch(ctx context.Context, repo git.Repo) bool {
	t, err := task.Find(repo, g.Session)
	if err != nil || !t.Opened && t.Stops.Blocks == 0 {
		return false
	}
	settings, err := g.Settings.forTask(ctx, t)
	return err == nil && settings.Gate.Strict
}

// switchedOff tells the person, once, of a switch that was not there when the session began: the agent may have made it.
func switchedOff(repo git.Repo, session, off string) (client.Reply, error) {
	t, err := task.Find(repo, session)
	if err != nil || !t.Opened && t.Stops.Blocks == 0 || t.Stops.SaidOff {
		return client.Reply{}, nil
	}
	t.Stops.SaidOff = true
	return client.Reply{Note: "gutcheck was turned off during this session by " + text.Line(off) + ", so the agent's work is not checked."}, t.Save()
}

func start(ctx context.Context, gate Gate, repo git.Repo, event client.Event) (client.Reply, error) {
	if event.Session == "" && !event.Resumed {
		if _, err := task.Close(repo, unnamed); err != nil {
			return client.Reply{}, err
		}
	}
	t, _, err := gate.open(ctx, repo)
	if err != nil {
		return client.Reply{}, err
	}
	paths, err := repo.Files(ctx)
	if err != nil || !decide.HasRole(paths, source.Production, source.TestCode) {
		return client.Reply{}, err
	}
	return client.Reply{Context: gate.briefing(t, install.Program())}, nil
}
