package gauntlet

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed prompts/*.md
var prompts embed.FS

type stage struct {
	name string
	// gate returns what it found in a line, or a Refusal.
	gate func(context.Context, *inspection) (string, error)
}

var allStages = []stage{{"specifier", gateSpecifier}, {"coder", gateCoder}, {"cleaner", gateCleaner}, {"hardener", gateHardener}, {"qa", gateQA}}

func (r *Run) stages() []stage {
	if r.QA {
		return allStages
	}
	return allStages[:len(allStages)-1]
}

// turn returns the stage whose turn it is, and false once all are done.
func (r *Run) turn() (stage, bool) {
	if len(r.Handoffs) == len(r.stages()) {
		return stage{}, false
	}
	return r.stages()[len(r.Handoffs)], true
}

// NoTask is the error for a stage whose turn it is not.
type NoTask struct{ reason string }

func (e NoTask) Error() string { return e.reason }

func (r *Run) claim(name string) (stage, error) {
	if !slices.ContainsFunc(allStages, func(s stage) bool { return s.name == name }) {
		return stage{}, fmt.Errorf("unknown stage %q: choose specifier, coder, cleaner, hardener or qa", name)
	}
	current, open := r.turn()
	switch {
	case !open:
		return stage{}, NoTask{"every stage of this run is done"}
	case current.name != name:
		return stage{}, NoTask{fmt.Sprintf("it is the %s's turn, not the %s's", current.name, name)}
	}
	return current, nil
}

const checklistHeading = "## Checklist\n"

// text returns the stage's prompt and its checklist.
func (s stage) text(slug string) (prompt, checklist string) {
	own, _ := prompts.ReadFile("prompts/" + s.name + ".md")
	common, _ := prompts.ReadFile("prompts/common.md")
	fill := strings.NewReplacer("SLUG", slug, "STAGE", s.name)
	prompt, checklist, _ = strings.Cut(fill.Replace(string(own)), checklistHeading)
	return prompt + fill.Replace(string(common)), strings.TrimSpace(checklist)
}
