package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"gutcheck/features/gauntlet"
	"gutcheck/internal/text"
)

const (
	exitNoTask        = 3
	exitAuditRequired = 4
)

func init() {
	register(command{name: "gauntlet start", args: "SLUG", summary: "queue a story, on a new branch gauntlet/SLUG", setup: setUpGauntletStart})
	register(command{
		name: "gauntlet stage", args: "SLUG STAGE", summary: "make a stage's work tree, and print its task",
		details: "The stages are specifier, coder, cleaner, hardener and qa. Exit 3: it is not that stage's turn.", setup: setUpGauntletStage,
	})
	register(command{
		name: "gauntlet handoff", args: "SLUG STAGE", summary: "check a stage's work, and pass it on",
		details: "Exit 0: queued. 1: refused. 3: not that stage's turn. 4: audit the work, then call again.", setup: setUpGauntletHandoff,
	})
	register(command{name: "gauntlet status", args: "SLUG", summary: "show where a run is, and the next command", setup: setUpGauntletStatus})
	register(command{name: "gauntlet finish", args: "SLUG", summary: "remove a run's work trees", setup: setUpGauntletFinish})
}

func setUpGauntletStart(flags *pflag.FlagSet) action {
	story := flags.String("story", "", "the `FILE` that says what to build")
	qa := flags.Bool("qa", false, "end with the qa stage")
	return func(ctx context.Context, c *call) (int, error) {
		if len(c.args) != 1 || *story == "" {
			return exitError, errors.New("give a slug and a story: gutcheck gauntlet start SLUG --story FILE")
		}
		run, err := gauntlet.Start(ctx, ".", c.args[0], *story, *qa)
		if err != nil {
			return exitError, err
		}
		fmt.Fprintf(c.stdout, "STARTED: %s\nNEXT: %s\n", run.Branch(), run.Next(ctx))
		return exitClean, nil
	}
}

// withRun opens the run that the first argument names, and turns the gauntlet's own errors into its answers.
func withRun(usage string, count int, exclusive bool, act func(context.Context, *call, *gauntlet.Run) (int, error)) action {
	return func(ctx context.Context, c *call) (int, error) {
		if len(c.args) != count {
			return exitError, fmt.Errorf("wrong arguments: use gutcheck gauntlet %s", usage)
		}
		run, err := gauntlet.Open(ctx, ".", c.args[0], exclusive)
		if err != nil {
			return exitError, err
		}
		defer run.Close()
		code, err := act(ctx, c, run)
		if _, ok := errors.AsType[gauntlet.NoTask](err); ok {
			fmt.Fprintf(c.stdout, "NO_TASK: %v\nNEXT: %s\n", err, run.Next(ctx))
			return exitNoTask, nil
		}
		if _, ok := errors.AsType[gauntlet.Refusal](err); ok {
			fmt.Fprintf(c.stdout, "REFUSED: %s\n", text.Block(err.Error()))
			return exitFindings, nil
		}
		return code, err
	}
}

func setUpGauntletStage(flags *pflag.FlagSet) action {
	retry := flags.Bool("retry", false, "keep the work so far under refs/gauntlet/, and start over")
	return withRun("stage SLUG STAGE", 2, true, func(ctx context.Context, c *call, run *gauntlet.Run) (int, error) {
		task, err := run.Stage(ctx, c.args[1], *retry)
		if err != nil {
			return exitError, err
		}
		fmt.Fprintf(c.stdout, "TASK: %s %s\nWORKTREE: %s\nPAYLOAD: %s\n", run.Slug, task.Stage, task.Worktree, task.Payload)
		printKept(c, task.Kept)
		fmt.Fprintf(c.stdout, "\n%s", task.Prompt)
		return exitClean, nil
	})
}

func printKept(c *call, ref string) {
	if ref != "" {
		fmt.Fprintf(c.stdout, "KEPT: %s\n", ref)
	}
}

func setUpGauntletHandoff(flags *pflag.FlagSet) action {
	gate := flags.String("gate", "", "a shell `COMMAND` that must also pass, run in the work tree")
	settings := runFlags(flags)
	return withRun("handoff SLUG STAGE", 2, true, func(ctx context.Context, c *call, run *gauntlet.Run) (int, error) {
		cfg, err := settings.load(c, run.Checkout())
		if err != nil {
			return exitError, err
		}
		handover, err := run.Handoff(ctx, c.args[1], *gate, cfg)
		if err != nil {
			return exitError, err
		}
		if handover.Checklist != "" {
			fmt.Fprintf(c.stdout, "AUDIT_REQUIRED\nThe gate passed: %s\nCheck your work against this list:\n\n%s\n\n"+
				"If you change nothing, call the same command again to hand off.\n", text.Line(handover.Summary), handover.Checklist)
			return exitAuditRequired, nil
		}
		fmt.Fprintf(c.stdout, "QUEUED: %s is at %.12s. %s\nNEXT: %s\n", run.Branch(), handover.Commit, text.Line(handover.Summary), run.Next(ctx))
		return exitClean, nil
	})
}

func setUpGauntletStatus(*pflag.FlagSet) action {
	return withRun("status SLUG", 1, false, func(ctx context.Context, c *call, run *gauntlet.Run) (int, error) {
		fmt.Fprintf(c.stdout, "%s\nNEXT: %s\n", text.Block(run.Status(ctx)), run.Next(ctx))
		return exitClean, nil
	})
}

func setUpGauntletFinish(flags *pflag.FlagSet) action {
	purge := flags.Bool("purge", false, "also delete the branch, the kept attempts and the trail")
	return withRun("finish SLUG", 1, true, func(ctx context.Context, c *call, run *gauntlet.Run) (int, error) {
		kept, err := run.Finish(ctx, *purge)
		if err != nil {
			return exitError, err
		}
		if printKept(c, kept); *purge {
			fmt.Fprintf(c.stdout, "FINISHED: the work trees, the trail and %s are removed.\n", run.Branch())
		} else {
			fmt.Fprintf(c.stdout, "FINISHED: the work trees are removed. Review and merge %s yourself.\n", run.Branch())
		}
		return exitClean, nil
	})
}
