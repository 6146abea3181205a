package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"gutcheck/features/config"
	"gutcheck/hooks/internal/client"
	"gutcheck/hooks/internal/install"
	"gutcheck/internal/buildinfo"
	"gutcheck/internal/git"
	"gutcheck/internal/list"
	"gutcheck/internal/proc"
)

// Installer edits the hook settings of coding agents, in the repository that holds Dir.
type Installer struct {
	Dir string
	// Clients are names. With none, Install takes those that are in use, and the others look at all.
	Clients []string
	// User picks the settings in the home folder, for every project.
	User bool
	// Local picks the project's settings that are not shared.
	Local bool
	// MCP registers the MCP server in place of the hooks.
	MCP bool
	// Command is the shell text that calls gutcheck; empty means this program.
	Command string
	Out     io.Writer
}

// Install merges the hooks into each client's file. It writes nothing if any of them is malformed.
func (i Installer) Install(ctx context.Context) error {
	setup, err := i.setup(ctx)
	if err != nil {
		return err
	}
	if len(i.Clients) == 0 && !i.Local {
		setup.Clients = list.Filter(setup.Clients, setup.Uses)
	}
	if len(setup.Clients) == 0 {
		return fmt.Errorf("no coding agent has files here, so name at least one client: --%s", strings.Join(Clients(), ", --"))
	}
	if i.Command == "" && buildinfo.Temporary() {
		return errors.New("this gutcheck is a temporary copy, which hooks cannot rely on: add it to the project (npm install -D, uv add --dev) " +
			"or to this machine (uv tool install, go install) and run that one, or give --command")
	}
	if setup.Timeout, err = gateTimeout(setup.Repo); err != nil {
		return err
	}
	if err := setup.Install(); err != nil {
		return err
	}
	if i.Command == "" && !i.User && !i.Local && setup.Program != "gutcheck" && setup.Program == proc.Quote(install.Program()) {
		fmt.Fprintf(i.Out, "The settings call %s, a path on this machine. To share them, put gutcheck on PATH and install again.\n", setup.Program)
	}
	if i.MCP {
		return nil
	}
	if !i.User && setup.Repo.GitDir == "" {
		fmt.Fprintln(i.Out, "This folder is not in a git repository, and the hooks do nothing until it is: run git init.")
	}
	_, err = fmt.Fprintln(i.Out, "To try the hooks, run the same command with --check.")
	return err
}

// Uninstall removes gutcheck's hooks and no other.
func (i Installer) Uninstall(ctx context.Context) error {
	setup, err := i.setup(ctx)
	if err != nil {
		return err
	}
	return setup.Uninstall()
}

// Check calls the installed commands as their clients would, and reports whether they all work.
func (i Installer) Check(ctx context.Context) (bool, error) {
	setup, err := i.setup(ctx)
	if err != nil {
		return false, err
	}
	if setup.Timeout, err = gateTimeout(setup.Repo); err != nil {
		return false, err
	}
	return setup.Check(ctx, len(i.Clients) > 0), ctx.Err()
}

// HasHooks reports whether Check has any hook to call.
func (i Installer) HasHooks(ctx context.Context) bool {
	setup, err := i.setup(ctx)
	return err == nil && setup.HasHooks()
}

func (i Installer) setup(ctx context.Context) (setup install.Setup, err error) {
	setup = install.Setup{Program: strings.TrimSpace(i.Command), Local: i.Local, Out: i.Out}
	setup.Repo, err = git.Open(ctx, i.Dir)
	if errors.Is(err, git.ErrNoRepository) {
		setup.Repo.Prefix = "."
		setup.Repo.Root, err = filepath.Abs(i.Dir)
	}
	if err != nil {
		return setup, err
	}
	if self, _ := os.Executable(); setup.Program == "" && !i.User {
		setup.Program = install.AsDependency(self, setup.Repo.Root)
	}
	if setup.Program == "" {
		setup.Program = proc.Quote(install.Program())
	}
	if i.MCP {
		// Variables stay as they are, since most clients expand them.
		if setup.Server, err = shell.Fields(setup.Program+" mcp", func(name string) string { return "${" + name + "}" }); err != nil {
			return setup, fmt.Errorf("an MCP server is started with no shell, so give --command as plain words: %w", err)
		}
	}
	names := i.Clients
	if len(names) == 0 {
		names = Clients()
	}
	for _, name := range names {
		c, err := client.Named(name)
		if err != nil {
			return setup, err
		}
		if !i.Local || c.LocalFile != "" {
			setup.Clients = append(setup.Clients, c)
		} else if len(i.Clients) > 0 {
			return setup, fmt.Errorf("%s has no local settings: leave out --local, or give --user", c.Title)
		}
	}
	if i.User {
		setup.Home, err = os.UserHomeDir()
	}
	return setup, err
}

func gateTimeout(repo git.Repo) (time.Duration, error) {
	settings, err := config.Load(repo.Root)
	return settings.Gate.Timeout, err
}
