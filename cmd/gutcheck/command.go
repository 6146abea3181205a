package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// command is one thing that gutcheck does. Each registers itself, and so appears in the help and the completions.
type command struct {
	// name is the words that choose it, such as "lint" or "gate open". The longest match wins; the probe has none.
	name string
	// args shows its arguments in the help, such as "[path]".
	args string
	// summary is its line in the list of commands, and details the rest of its own help.
	summary, details string
	// setup declares its flags and returns what to do once they are parsed. It must do nothing else.
	setup func(flags *pflag.FlagSet) action
	// rescue, if set, sees every error, a bad flag and a panic included. If it returns true, gutcheck exits 0.
	rescue func(c *call, err error) bool
}

// action returns the exit code. An error is printed to stderr, and turns a code of 0 into 2.
type action func(ctx context.Context, c *call) (int, error)

// call is one use of a command.
type call struct {
	// raw is all that follows the command's name, and args what is left once the flags are parsed.
	raw, args      []string
	stdin          io.Reader
	stdout, stderr io.Writer
}

var commands []command

func register(cmd command) {
	commands = append(commands, cmd)
	slices.SortFunc(commands, func(a, b command) int { return strings.Compare(a.name, b.name) })
}

// lookup returns the command that args start with, and the args after its name.
func lookup(args []string) (found command, rest []string) {
	for _, cmd := range commands { // sorted, so a longer name comes after its prefixes
		if words := strings.Fields(cmd.name); len(words) <= len(args) && slices.Equal(words, args[:len(words)]) {
			found, rest = cmd, args[len(words):]
		}
	}
	if found.name == "" && len(args) > 0 && slices.Contains(wordsAfter(found), args[0]) {
		return group(args[0]), args[1:]
	}
	return found, rest
}

// group stands for a word that only starts the names of commands.
func group(word string) command {
	cmd := command{name: word, args: "COMMAND", summary: "choose one of the commands below"}
	cmd.setup = func(*pflag.FlagSet) action {
		return func(context.Context, *call) (int, error) {
			return exitError, fmt.Errorf("%s takes one of these commands: %s", cmd.title(), strings.Join(wordsAfter(cmd), ", "))
		}
	}
	return cmd
}

func (cmd command) title() string { return strings.TrimSpace("gutcheck " + cmd.name) }

func (cmd command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(cmd.title(), pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	act := cmd.setup(flags)
	flags.BoolP("help", "h", false, "show this help")
	return flags, act
}

// dir returns the one optional folder argument.
func (c *call) dir() (string, error) {
	switch len(c.args) {
	case 0:
		return ".", nil
	case 1:
		return c.args[0], nil
	}
	return "", fmt.Errorf("unexpected argument %q: give at most one folder", c.args[1])
}
