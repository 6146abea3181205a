package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"
)

func writeHelp(w io.Writer, cmd command, flags *pflag.FlagSet) error {
	page := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(page, "%s: %s\n\nUsage: %s [flags]\n", cmd.title(), cmd.summary, strings.TrimSpace(cmd.title()+" "+cmd.args))
	if cmd.details != "" {
		fmt.Fprintf(page, "\n%s\n", strings.Trim(cmd.details, "\n"))
	}
	if below := cmd.below(); len(below) > 0 {
		fmt.Fprint(page, "\nCommands, each with its own --help:\n")
		for _, other := range below {
			fmt.Fprintf(page, "  %s\t%s\n", other.name, other.summary)
		}
	}
	fmt.Fprint(page, "\nFlags:\n")
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		if !strings.Contains(" 0 0s false [] ", " "+flag.DefValue+" ") && flag.DefValue != "" {
			usage += fmt.Sprintf(" (default: %s)", flag.DefValue)
		}
		fmt.Fprintf(page, "  %s\t%s\n", strings.TrimSpace("--"+flag.Name+" "+value), usage)
	})
	return page.Flush()
}

// below lists the commands whose names go on from this one's, but not those that go on from one of them.
func (cmd command) below() []command {
	var found []command
	for _, other := range commands {
		if other.extends(cmd) && !slices.ContainsFunc(found, other.extends) {
			found = append(found, other)
		}
	}
	return found
}

func (cmd command) extends(parent command) bool {
	return strings.HasPrefix(cmd.title(), parent.title()+" ")
}

// wordsAfter lists the words that may follow a command's name to choose another command.
func wordsAfter(cmd command) []string {
	var words []string
	for _, other := range cmd.below() {
		words = append(words, strings.Fields(strings.TrimPrefix(other.title(), cmd.title()))[0])
	}
	return slices.Compact(words)
}
