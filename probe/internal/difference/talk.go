package difference

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/difference/value"
)

// The talk with the guards goes through files, which every run-time can use without leaving the call that it is in.
// The run's mutant is "compare", for a guard that does not exist, and its sample holds the orders. All processes append
// their messages to the file "asks", and each reads its answers from "answers-FROM". Each is a line of JSON.
const (
	compare = "compare"
	noGuard = 1 << 30
	pause   = 200 * time.Microsecond
)

type orders struct {
	Folder string `json:"folder"`
	// Functions are the guards that are to hand over their calls.
	Functions []int `json:"functions"`
}

// message opens a talk with a test's call, or carries the trials of the last answer.
type message struct {
	From     int64        `json:"from"`
	Function int          `json:"function"`
	Test     string       `json:"test"`
	Call     *value.Value `json:"call"`
	// Obstacle takes the place of a call that cannot be copied. It gets no answer.
	Obstacle string `json:"obstacle"`

	Trials []attempt `json:"trials"`
	// Milliseconds is the time that they took, and Processor how much of that the process ran, if it can tell.
	Milliseconds float64 `json:"ms"`
	Processor    float64 `json:"cpu"`
}

// cost is what counts towards the budget. A busy machine finds as much as an idle one, and a function that sleeps still ends.
func (m message) cost() time.Duration {
	const slowest = 8
	spent := max(m.Milliseconds/slowest, min(m.Milliseconds, cmp.Or(m.Processor, m.Milliseconds)))
	return time.Duration(spent * float64(time.Millisecond))
}

// attempt is what came of one input.
type attempt struct {
	// Today is an outcome, or null if the input could not be built. Reached lists the guards, switches and marks that ran.
	Today   json.RawMessage `json:"today"`
	Reached []int           `json:"reached"`
	// Others has the outcome of each rival that differed, by its switch, or null if either version wavered.
	Others map[int]json.RawMessage `json:"others"`
	// Trouble says why an outcome is not known.
	Trouble string `json:"trouble"`
}

// answer with no inputs ends the talk, and the test goes on.
type answer struct {
	Inputs []json.RawMessage `json:"inputs"`
	// Each of Rivals is a switch, the id that must be reached for it to matter, and a second switch that must give the
	// same outcome, or 0.
	Rivals [][3]int `json:"rivals"`
	// Milliseconds is the time after which the inputs that are left are dropped.
	Milliseconds float64 `json:"ms"`
	// Done asks for no more calls of the function.
	Done bool `json:"done"`
}

// serve answers the guards for as long as a run lasts.
func serve(state string, contests []*contest, run func(trial.Mutant) error) error {
	folder, err := os.MkdirTemp(state, "talk-")
	if err != nil {
		return fmt.Errorf("make a folder for the comparison: %w", err)
	}
	defer os.RemoveAll(folder)
	asks, err := os.OpenFile(filepath.Join(folder, "asks"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("make a file for the comparison: %w", err)
	}
	defer asks.Close()
	sample, _ := json.Marshal(orders{folder, list.Map(contests, func(c *contest) int { return c.function.Guard })})
	s := server{folder: folder, contests: contests, talks: map[int64]*talk{}}
	ended := make(chan error, 1)
	go func() { ended <- run(trial.Mutant{Guard: noGuard, Value: compare, Sample: sample}) }()
	var line []byte
	for reader, isOver := bufio.NewReader(asks), false; ; {
		part, incomplete := reader.ReadBytes('\n')
		switch line = append(line, part...); {
		case incomplete == nil:
			s.take(line)
			line = nil
		case isOver:
			for _, open := range s.talks {
				open.contest.obstacle = endedProcess
			}
			return err
		default:
			select {
			case err = <-ended:
				isOver = true
			case <-time.After(pause):
			}
		}
	}
}

type server struct {
	folder   string
	contests []*contest
	talks    map[int64]*talk
}

func (s server) take(line []byte) {
	var m message
	if json.Unmarshal(line, &m) != nil {
		return
	}
	at := slices.IndexFunc(s.contests, func(c *contest) bool { return c.function.Guard == m.Function })
	t := s.talks[m.From]
	switch {
	case at < 0:
		return
	case m.Obstacle != "":
		s.contests[at].obstacle = m.Obstacle
		return
	case m.Call != nil:
		t = s.contests[at].visit(m.Test, m.Call)
	case t == nil:
		return
	default:
		t.hear(m.Trials, m.cost())
	}
	next := t.next()
	if s.talks[m.From] = t; len(next.Inputs) == 0 {
		delete(s.talks, m.From)
	}
	// A guard that gets no answer gives up after a while.
	if file, err := os.OpenFile(filepath.Join(s.folder, "answers-"+strconv.FormatInt(m.From, 10)), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_ = json.NewEncoder(file).Encode(next)
		_ = file.Close()
	}
}
