package main

import (
	"context"

	"github.com/spf13/pflag"

	"gutcheck/features/config"
	"gutcheck/hooks"
)

func init() {
	register(command{
		name: "mcp", args: "[path]", summary: "serve the gate to an MCP client, on standard input and output",
		details: "Its tools are check_task, explain_finding and verify_repair. gutcheck install --mcp registers it.", setup: setupMCP,
	})
}

func setupMCP(flags *pflag.FlagSet) action {
	g := &gateFlags{}
	g.bindStrict(flags)
	g.settings = runFlags(flags)
	flags.Var(config.Seconds(&g.Options.TimeBudget), "time-budget", "stop each probe after `SECONDS`")
	return func(ctx context.Context, c *call) (int, error) {
		dir, err := c.dir()
		if err != nil {
			return exitError, err
		}
		return exitClean, hooks.Server{Dir: dir, Settings: g.gate(c).Settings}.Run(ctx, c.stdin, c.stdout)
	}
}
