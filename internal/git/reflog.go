package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Move is one entry of a reflog.
type Move struct {
	To string
	// Time has whole seconds only.
	Time time.Time
	// Reason is git's, such as "commit: Fix it" or "checkout: moving from a to b".
	Reason string
}

// Moves returns the reflogs of some refs, oldest first. It is empty where git keeps none.
func (r Repo) Moves(ctx context.Context, refs ...string) []Move {
	out, _ := r.Run(ctx, slices.Concat([]string{
		"log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--date=unix", "--format=%H %gd %gs",
	}, refs, []string{"--"})...)
	var moves []Move
	for _, line := range slices.Backward(strings.Split(out, "\n")) {
		commit, rest, _ := strings.Cut(line, " ")
		_, rest, _ = strings.Cut(rest, "@{")
		stamp, reason, _ := strings.Cut(rest, "} ")
		if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil {
			moves = append(moves, Move{commit, time.Unix(seconds, 0), reason})
		}
	}
	return moves
}

// MovesAround splits HEAD's reflog at a time. Entries of the same second count as later.
func (r Repo) MovesAround(ctx context.Context, when time.Time) (before, since []Move) {
	moves := r.Moves(ctx, "HEAD")
	at := len(moves)
	for at > 0 && moves[at-1].Time.Unix() >= when.Unix() {
		at--
	}
	return moves[:at], moves[at:]
}
