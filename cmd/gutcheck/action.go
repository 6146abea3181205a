package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"gutcheck/features/config"
	"gutcheck/features/github"
	"gutcheck/features/report"
)

// The action has two steps, so that the one that runs the project's tests never holds the token.
func init() {
	register(command{
		name: "action probe", args: "[path]", summary: "in GitHub Actions: probe the event's changes and save the run",
		details: "It fetches the history that a shallow checkout lacks. Exit 0 whatever it finds, or 2 if it could not run.",
		setup:   setupActionProbe, rescue: annotateError,
	})
	register(command{
		name: "action publish", args: "FILE.json...", summary: "in GitHub Actions: annotate, write the job summary and comment",
		details: "It takes one saved run, or those of all shards. The comment needs GITHUB_TOKEN.",
		setup:   setupActionPublish, rescue: annotateError,
	})
}

func annotateError(c *call, err error) bool {
	fmt.Fprint(c.stdout, report.Annotation(report.Error, err.Error()))
	return false
}

func setupActionProbe(flags *pflag.FlagSet) action {
	settings, out := probeFlags(flags), &output{format: "json"}
	flags.StringVar(&out.path, "output", "", "save the run to `FILE`")
	return func(ctx context.Context, c *call) (int, error) {
		cfg, err := loadProbe(c, settings)
		if err != nil {
			return exitError, err
		}
		job, err := github.NewJob(os.Getenv)
		if err != nil {
			return exitError, err
		}
		if err := job.MayProbe(); err != nil {
			return exitError, err
		}
		undo, err := github.TrustCheckout(ctx, cfg.Options.Dir)
		if err != nil {
			return exitError, err
		}
		defer undo()
		if cfg.Options.Since, err = job.Since(ctx, cfg.Options.Dir, cfg.Options.Since); err != nil {
			return exitError, err
		}
		result, err := runProbe(ctx, c, cfg)
		if err != nil {
			return exitError, err
		}
		return exitClean, out.write(c, report.FromRun(result), cfg)
	}
}

func setupActionPublish(flags *pflag.FlagSet) action {
	sarif := &output{format: "sarif"}
	dir := flags.String("path", ".", "take fail-on from the gutcheck.toml of `FOLDER`")
	comment := flags.Bool("comment", true, "keep one comment on the pull request")
	flags.StringVar(&sarif.path, "sarif-file", "", "also write SARIF to `FILE`")
	failOnHollow := flags.Bool("fail-on-hollow", true, "exit as the probe would")
	var given config.Config
	given.BindFailOn(flags)
	return func(ctx context.Context, c *call) (int, error) {
		cfg, err := config.Load(*dir)
		if err != nil {
			return exitError, err
		}
		if flags.Changed("fail-on") {
			cfg.FailOn = given.FailOn
		}
		job, err := github.NewJob(os.Getenv)
		if err != nil {
			return exitError, err
		}
		result, err := readReports(c.args, c.stdin)
		if err != nil {
			return exitError, err
		}
		doc := report.FromRun(result)
		if err = job.Publish(ctx, c.stdout, doc, *comment); err == nil && sarif.path != "" {
			err = sarif.write(c, doc, cfg)
		}
		if err != nil || !*failOnHollow {
			return exitClean, err
		}
		return exitCode(result, cfg.FailOn)
	}
}
