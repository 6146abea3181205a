package main

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/pflag"

	"gutcheck/runners"
)

//go:embed completions
var completionTemplates embed.FS

var shells = []string{"bash", "zsh", "fish"}

func init() {
	register(command{
		name: "completion", args: "SHELL", summary: "print the completions for bash, zsh or fish",
		details: "In bash:  eval \"$(gutcheck completion bash)\"\nIn zsh:   eval \"$(gutcheck completion zsh)\"\nIn fish:  gutcheck completion fish | source",
		setup:   func(*pflag.FlagSet) action { return writeCompletion },
	})
}

// completion is what may follow one command's name.
type completion struct {
	Name  string
	Words []string
	Flags []flagCompletion
}

type flagCompletion struct {
	Name, Usage string
	// Value names the flag's value, and is "" if it takes none.
	Value   string
	Choices []string
}

func writeCompletion(_ context.Context, c *call) (int, error) {
	if len(c.args) != 1 || !slices.Contains(shells, c.args[0]) {
		return exitError, fmt.Errorf("give one shell: %s", strings.Join(shells, ", "))
	}
	script, err := template.New(c.args[0]+".tmpl").Funcs(template.FuncMap{
		"spaced": func(words []string) string { return strings.Join(words, " ") },
		// Without these characters, a description needs no escaping in any shell.
		"plain": strings.NewReplacer("'", "’", `\`, "", "[", "(", "]", ")").Replace,
	}).ParseFS(completionTemplates, "completions/"+c.args[0]+".tmpl")
	if err != nil {
		return exitError, err
	}
	return exitClean, script.Execute(c.stdout, completions())
}

// completions lists every command before those whose names are its prefixes.
func completions() []completion {
	names := wordsAfter(command{})
	for _, cmd := range commands {
		names = append(names, cmd.name)
	}
	slices.Sort(names)
	var all []completion
	for _, name := range slices.Backward(slices.Compact(names)) {
		cmd, _ := lookup(strings.Fields(name))
		entry := completion{Name: name, Words: wordsAfter(cmd)}
		if name == "completion" {
			entry.Words = shells
		}
		flags, _ := cmd.flags()
		flags.VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				entry.Flags = append(entry.Flags, completeFlag(flag))
			}
		})
		all = append(all, entry)
	}
	return all
}

func completeFlag(flag *pflag.Flag) flagCompletion {
	entry := flagCompletion{Name: flag.Name}
	entry.Value, entry.Usage = pflag.UnquoteUsage(flag)
	if value, ok := flag.Value.(interface{ Choices() []string }); ok {
		entry.Choices = value.Choices()
	}
	if flag.Name == "runner" {
		for _, runner := range runners.All() {
			entry.Choices = append(entry.Choices, runner.Name())
		}
	}
	return entry
}
