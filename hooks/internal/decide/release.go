package decide

import (
	"fmt"
	"slices"

	"gutcheck/hooks/internal/task"
	"gutcheck/internal/text"
)

// Tries is how many times in a row an agent may be sent back. Given is 0 if no one has said.
func Tries(given int, strict bool) int {
	switch {
	case given > 0:
		return given
	case strict:
		return 3
	}
	return 1
}

// Stop is one claim of an agent's to be done.
type Stop struct {
	// State is the digest of the working tree, and Inputs that of all else that the verdict rests on.
	State, Inputs string
	// Base is the commit that the task is measured against.
	Base string
	// Flags are the hook's.
	Flags []string
	// Continuing is set when the client says that a hook has already sent the agent back in this turn, and NewTurn
	// when it says that none has. Some say neither.
	Continuing, NewTurn bool
	// Opened is set if the task's record goes back to its start.
	Opened bool
	Tries  int
}

// longestStreak ends a loop whatever a client says of its turns.
const longestStreak = 8

// Release records a stop and its verdict. It returns why the agent is let go although the task is held, or "".
func Release(stops *task.Stops, stop Stop, v Verdict) (why string) {
	last := *stops
	if v.Outcome == Done {
		*stops = task.Stops{}
	}
	stops.Seen, stops.State, stops.Inputs, stops.Base, stops.Flags = true, stop.State, stop.Inputs, stop.Base, stop.Flags
	stops.Open, stops.Provisional, stops.SaidPaused = v.Titles(), v.RequireReport || v.Unfinished, false
	if v.Outcome != Held {
		return ""
	}
	news := slices.ContainsFunc(v.Open, func(c Concern) bool { return !slices.Contains(last.Told, c.Key()) })
	switch {
	case !last.Seen && !stop.Opened && stop.Continuing: // our record of the last block is lost, so the client's word counts
		stops.Blocks = 1
	case news && (stop.NewTurn || last.LetGo && !stop.Continuing): // a later turn, with new trouble, starts a new row
		stops.Blocks = 0
	}
	switch {
	case last.Blocks > 0 && last.State == stop.State && !news:
		why = Unchanged
	case stops.Blocks >= stop.Tries:
		why = fmt.Sprintf("it has been sent back %s", text.Count(stops.Blocks, "time"))
	case stops.Streak >= max(stop.Tries, longestStreak):
		why = fmt.Sprintf("it has been sent back %s", text.Count(stops.Streak, "time"))
	default:
		stops.Blocks++
		stops.Streak++
		for _, concern := range v.Open {
			if !slices.Contains(stops.Told, concern.Key()) {
				stops.Told = append(stops.Told, concern.Key())
			}
		}
	}
	if stops.LetGo = why != ""; stops.LetGo {
		stops.Streak = 0
	}
	return why
}

// Unchanged is the reason for letting go an agent that did nothing about what it was told.
const Unchanged = "it changed nothing since it was last sent back"

// LetGo tells the person that the agent has stopped, and what is still open.
func LetGo(why string, open []string) string {
	return fmt.Sprintf("gutcheck let the agent stop, as %s. Still open:%s", why, Bullets(open))
}
