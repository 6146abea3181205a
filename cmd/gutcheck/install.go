package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"gutcheck/hooks"
)

func init() {
	register(command{
		name: "install", args: "[path]", summary: "add the gate's hooks to coding agents' settings",
		details: "With no client named, it takes those that the project uses.\nIt keeps every other setting, can be run twice, and writes nothing if any of the files is malformed.",
		setup:   setupInstall,
	})
}

func setupInstall(flags *pflag.FlagSet) action {
	var installer hooks.Installer
	chosen := map[string]*bool{}
	for _, name := range hooks.Clients() {
		chosen[name] = flags.Bool(name, false, "the hooks for "+name)
	}
	flags.BoolVar(&installer.User, "user", false, "use the settings in your home folder, for every project")
	flags.BoolVar(&installer.Local, "local", false, "use Claude Code's unshared settings, which it reads from subfolders too")
	flags.BoolVar(&installer.MCP, "mcp", false, "register the MCP server, in place of the hooks")
	flags.StringVar(&installer.Command, "command", "", "have the hooks call gutcheck as `CMD` (default: this program)")
	diagnose := flags.Bool("check", false, "write nothing: call the installed hooks, and exit 1 if one does not work")
	uninstall := flags.Bool("uninstall", false, "remove gutcheck's hooks, and no other")
	return func(ctx context.Context, c *call) (code int, err error) {
		if installer.Dir, err = c.dir(); err != nil {
			return exitError, err
		}
		installer.Out = c.stdout
		for _, name := range hooks.Clients() {
			if *chosen[name] {
				installer.Clients = append(installer.Clients, name)
			}
		}
		switch {
		case *diagnose && *uninstall:
			return exitError, errors.New("give --check or --uninstall, not both")
		case installer.Local && (installer.User || installer.MCP):
			return exitError, errors.New("--local goes with neither --user nor --mcp")
		case *diagnose && installer.MCP:
			return exitError, errors.New("--check tries only hooks: see in the client whether the MCP server started")
		case *uninstall:
			return exitClean, installer.Uninstall(ctx)
		case !*diagnose:
			return exitClean, installer.Install(ctx)
		}
		if healthy, err := installer.Check(ctx); err != nil || healthy {
			return exitClean, err
		}
		return exitFindings, nil
	}
}
