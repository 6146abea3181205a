package hooks

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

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
	// prober, if set, stands in for the real probe, and for the process that it needs.
	prober decide.Prober
}

// turn is one event, being answered.
type turn struct {
	Gate
	event  client.Event
	client string
	flags  []string
	began  time.Time
}

// Run reads the event and writes the reply.
func (h Hook) Run(ctx context.Context) {
	began := time.Now()
	caller, err := client.Named(h.Client)
	var event client.Event
	if err == nil {
		event, caller, err = caller.Read(h.Stdin)
	}
	var reply client.Reply
	if err == nil && !install.OffByEnv() {
		gate := Gate{Session: cmp.Or(event.Session, unnamed), Settings: h.Settings, prober: h.prober}
		reply, err = turn{gate, event, caller.Name, h.Args, began}.answer(ctx, h.Start)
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
	if install.OffByEnv() {
		return client.Reply{}
	}
	return client.Reply{Note: "gutcheck could not run, so the agent's work is not checked: " + cause(err)}
}

func cause(err error) string {
	const longest = 1500
	return text.Block(text.Clip(secret.New(os.Environ(), nil, nil).Text(err.Error()), longest))
}

func (u turn) answer(ctx context.Context, start bool) (client.Reply, error) {
	places, err := u.places(ctx)
	if err != nil {
		return client.Reply{}, err
	}
	if start {
		return u.start(ctx, places)
	}
	return u.stop(ctx, places), nil
}

// isOff returns the file that turns the hooks off in a work tree, or "".
func (g Gate) isOff(ctx context.Context, repo git.Repo) string {
	if off := install.OffSwitch(repo); off != "" && !g.outlastsOffSwitch(ctx, repo) {
		return off
	}
	return ""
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
func switchedOff(repo git.Repo, session, off string) (note string, err error) {
	t, err := task.Find(repo, session)
	if err != nil || !t.Opened && t.Stops.Blocks == 0 || t.Stops.SaidOff {
		return "", nil
	}
	t.Stops.SaidOff = true
	return "gutcheck was turned off during this session by " + text.Line(off) + ", so the agent's work is not checked.", t.Save()
}

func (u turn) start(ctx context.Context, places places) (reply client.Reply, err error) {
	reply.Note = places.tooMany
	for _, repo := range places.all {
		note, briefing, failure := u.startIn(ctx, repo)
		reply.Note, reply.Context, err = cmp.Or(reply.Note, note), cmp.Or(reply.Context, briefing), cmp.Or(err, failure)
	}
	return reply, err
}

func (u turn) startIn(ctx context.Context, repo git.Repo) (note, briefing string, err error) {
	if off := u.isOff(ctx, repo); off != "" {
		note, err = switchedOff(repo, u.Session, off)
		return note, "", err
	}
	if u.event.Session == "" && !u.event.Resumed {
		if _, err := task.Close(repo, unnamed); err != nil {
			return "", "", err
		}
	}
	if u.event.Forked {
		if err := task.Fork(repo, u.Session); err != nil {
			return "", "", err
		}
	}
	t, _, err := u.open(ctx, repo)
	if err != nil {
		return "", "", err
	}
	paths, err := repo.Files(ctx)
	if err != nil || !decide.HasRole(paths, source.Production, source.TestCode) {
		return "", "", err
	}
	return "", u.briefing(t, install.Program()), nil
}
