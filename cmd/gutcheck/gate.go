package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"gutcheck/features/config"
	"gutcheck/hooks"
)

const gateCheckDetails = `Probes all that changed since gate open, committed or not; with no open task, since HEAD.
Exits 0 when the task is done, 1 when it is not, and 2 when it could not tell.
With --harness it is that client's stop hook: it reads the event on stdin, and always exits 0.`

func init() {
	register(command{
		name: "gate", args: "[path]", summary: "hold a coding agent's task until its tests are sound",
		details: gateCheckDetails, setup: setupGateCheck, rescue: rescueHook(false),
	})
	register(command{
		name: "gate open", args: "[path]", summary: "start a task here, and say how to check it",
		details: "With --harness it is that client's start hook.", setup: setupGateOpen, rescue: rescueHook(true),
	})
	register(command{
		name: "gate check", args: "[path]", summary: "tell whether the task is done",
		details: gateCheckDetails, setup: setupGateCheck, rescue: rescueHook(false),
	})
	register(command{name: "gate close", args: "[path]", summary: "forget the task", setup: setupGateClose})
	register(command{
		name: "gate log", args: "[path]", summary: "list the agents' stops, and what the gate said to each", setup: setupGateLog,
	})
}

// gateFlags are the flags that gate open and gate check share.
type gateFlags struct {
	*settings
	terms            config.Gate
	session, harness string
}

func bindGate(flags *pflag.FlagSet, run func(*pflag.FlagSet) *settings) *gateFlags {
	g := &gateFlags{}
	g.bindStrict(flags)
	flags.BoolVar(&g.terms.RequireReport, "require-report", false, "run nothing, and hold until a completed report matches the code")
	flags.Var(config.Count(&g.terms.Tries), "tries", "let a hook send the agent back `N` times in a row (default: 1, or 3 when strict)")
	flags.Var(config.Seconds(&g.terms.Timeout), "timeout", "answer a hook within `SECONDS` (default: 90)")
	bindSession(flags, &g.session)
	flags.StringVar(&g.harness, "harness", "", "act as the hook of `CLIENT`: "+strings.Join(hooks.Clients(), ", "))
	flags.StringVar(&g.harness, "hook", "", "the same as --harness `CLIENT`")
	g.settings = run(flags)
	return g
}

func (g *gateFlags) bindStrict(flags *pflag.FlagSet) {
	flags.BoolVar(&g.terms.Strict, "strict", false, "also hold on missed line mutants, broken older tests and signs of gaming")
}

func bindSession(flags *pflag.FlagSet, session *string) {
	flags.StringVar(session, "session", "", "use the task of the agent session `ID`, not the one opened by hand")
}

func (g *gateFlags) loadFor(c *call, file config.File, root string) (config.Config, error) {
	cfg, err := g.over(c, file, root)
	cfg.Gate = config.Gate{
		Strict: g.terms.Strict || cfg.Gate.Strict, RequireReport: g.terms.RequireReport || cfg.Gate.RequireReport,
		Tries: cmp.Or(g.terms.Tries, cfg.Gate.Tries), Timeout: cmp.Or(g.terms.Timeout, cfg.Gate.Timeout),
	}
	return cfg, err
}

func (g *gateFlags) gate(c *call) hooks.Gate {
	settings := func(file config.File, root string) (config.Config, error) { return g.loadFor(c, file, root) }
	return hooks.Gate{Session: g.session, Settings: settings}
}

func (g *gateFlags) runHook(ctx context.Context, c *call, start bool) (int, error) {
	if len(c.args) > 0 {
		return exitError, fmt.Errorf("unexpected argument %q: a hook takes its folder from the client", c.args[0])
	}
	// A hook only walks the tree, and leaves the probe to a child. At the usual pace, collecting takes a tenth of its time.
	debug.SetGCPercent(400)
	hooks.Hook{
		Client: g.harness, Start: start, Settings: g.gate(c).Settings, Args: c.raw, Stdin: c.stdin, Stdout: c.stdout, Stderr: c.stderr,
	}.Run(ctx)
	return exitClean, nil
}

func setupGateOpen(flags *pflag.FlagSet) action {
	g := bindGate(flags, func(flags *pflag.FlagSet) *settings { return &settings{flags: flags} })
	return func(ctx context.Context, c *call) (int, error) {
		if g.harness != "" {
			return g.runHook(ctx, c, true)
		}
		dir, err := c.dir()
		if err != nil {
			return exitError, err
		}
		return exitClean, g.gate(c).Open(ctx, dir, c.stdout)
	}
}

func setupGateCheck(flags *pflag.FlagSet) action {
	format := "agent"
	flags.Var(config.Choice(&format, "agent", "text", "json"), "format", "`FORMAT` of the verdict: agent, text or json")
	asJSON := flags.Bool("json", false, "the same as --format json")
	g := bindGate(flags, runFlags)
	flags.Var(config.Seconds(&g.Options.TimeBudget), "time-budget", "stop probing after `SECONDS`")
	return func(ctx context.Context, c *call) (int, error) {
		if g.harness != "" {
			return g.runHook(ctx, c, false)
		}
		dir, err := c.dir()
		if err != nil {
			return exitError, err
		}
		if *asJSON {
			format = "json"
		}
		return g.gate(c).Check(ctx, dir, format, c.stdout)
	}
}

func setupGateClose(flags *pflag.FlagSet) action {
	var gate hooks.Gate
	bindSession(flags, &gate.Session)
	return func(ctx context.Context, c *call) (int, error) {
		dir, err := c.dir()
		if err != nil {
			return exitError, err
		}
		return exitClean, gate.Close(ctx, dir, c.stdout)
	}
}

func setupGateLog(flags *pflag.FlagSet) action {
	log := hooks.Log{Last: 20}
	flags.Var(config.Count(&log.Last), "last", "show the last `N` stops")
	flags.StringVar(&log.Session, "session", "", "show only the sessions whose id starts with `ID`")
	flags.BoolVar(&log.JSON, "json", false, "print the stops as JSON")
	return func(ctx context.Context, c *call) (int, error) {
		dir, err := c.dir()
		if err != nil {
			return exitError, err
		}
		return exitClean, log.Write(ctx, dir, c.stdout)
	}
}

// rescueHook gives a client a valid reply even after a bad flag or a panic: any other exit could block its agent.
func rescueHook(start bool) func(*call, error) bool {
	return func(c *call, err error) bool {
		name, isHook := harnessIn(c.raw)
		if isHook {
			hooks.Hook{Client: name, Start: start, Stdout: c.stdout, Stderr: c.stderr}.Fail(err)
		}
		return isHook
	}
}

// harnessIn finds the last --harness among arguments that may not parse.
func harnessIn(args []string) (name string, isHook bool) {
	for i, arg := range slices.Backward(args) {
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case flag != "--harness" && flag != "--hook":
		case joined:
			return value, value != ""
		case i+1 < len(args):
			return args[i+1], true
		default:
			return "", true
		}
	}
	return "", false
}
