package installed

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var (
	stamped       = regexp.MustCompile(`<([^<>|]+)\|[^<>]*>`)
	versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)
)

// Spell replaces each Stamp in a text by the program's name and the version that it reports.
func Spell(ctx context.Context, text string) string {
	spelt := stamped.ReplaceAllStringFunc(text, func(stamp string) string {
		program := stamped.FindStringSubmatch(stamp)[1]
		name, question := strings.TrimSuffix(filepath.Base(program), filepath.Ext(program)), "--version"
		if name == "go" {
			question = "version"
		}
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		answer, _ := exec.CommandContext(ctx, program, question).Output() // the self-check says why it does not start
		return strings.TrimSpace(name+" "+string(versionNumber.Find(answer))) + " "
	})
	return strings.ReplaceAll(strings.Join(strings.Fields(spelt), " "), " ,", ",")
}
