package hooks

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"gutcheck/hooks/internal/install"
	"gutcheck/hooks/internal/usage"
	"gutcheck/internal/git"
	"gutcheck/internal/list"
	"gutcheck/internal/text"
)

// Log lists the stops that the hooks have answered in a repository.
type Log struct {
	// Session, if set, keeps the sessions whose id starts so, and Last that many stops.
	Session string
	Last    int
	JSON    bool
}

// Write prints the stops of the repository that holds dir, oldest first.
func (l Log) Write(ctx context.Context, dir string, w io.Writer) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	all, err := usage.Read(repo)
	if err != nil {
		return err
	}
	all = list.Filter(all, func(stop usage.Stop) bool { return strings.HasPrefix(stop.Session, l.Session) })
	shown := all[max(0, len(all)-l.Last):]
	if l.JSON {
		return writeJSON(w, append([]usage.Stop{}, shown...))
	}
	var out strings.Builder
	for _, stop := range shown {
		out.WriteString(describe(stop, repo.Root))
	}
	out.WriteString(tally(all, len(shown)))
	if install.OffByEnv() {
		out.WriteString("GUTCHECK_HOOK=off is set here. It turns the hooks off, and they then record nothing.\n")
	}
	_, err = io.WriteString(w, out.String())
	return err
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func describe(stop usage.Stop, root string) string {
	who := fmt.Sprintf("%s %.8s", stop.Client, stop.Session)
	if stop.Subagent != "" {
		who += " subagent"
	}
	if stop.WorkTree != root {
		who += " in " + stop.WorkTree
	}
	line := fmt.Sprintf("%s %6.2fs  %s  %s", stop.Time.Local().Format(time.DateTime), float64(stop.Milliseconds)/1000, who, stop.Result)
	if stop.Result != usage.SentBack && stop.Why != "" {
		line += ": " + text.Flat(stop.Why)
	}
	lines := text.Line(line) + "\n"
	for _, concern := range stop.Open {
		if concern.Then != "" {
			concern.Title += " (" + concern.Then + ")"
		}
		lines += "    " + text.Line(concern.Title) + "\n"
	}
	return lines
}

func tally(stops []usage.Stop, shown int) string {
	if len(stops) == 0 {
		return "No stop is on record. If an agent has finished a turn here, its hooks did not run: try gutcheck install --check.\n"
	}
	sentBack := list.Filter(stops, func(stop usage.Stop) bool { return stop.Result == usage.SentBack })
	repaired := list.Filter(sentBack, func(stop usage.Stop) bool {
		return list.Every(stop.Open, func(c usage.Concern) bool { return c.Then == usage.Repaired })
	})
	words := fmt.Sprintf("%s: %d sent back, %d of those repaired.", text.Count(len(stops), "stop"), len(sentBack), len(repaired))
	if shown < len(stops) {
		words += fmt.Sprintf(" For more than the last %d, give --last.", shown)
	}
	return words + "\n"
}
