// Package usage is the record of the gate's use in a repository: a line for each stop.
package usage

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gutcheck/internal/git"
)

// Result is what became of a stop.
type Result string

// The results.
const (
	Passed   Result = "passed"
	SentBack Result = "sent back"
	LetGo    Result = "let go"
	Unknown  Result = "could not tell"
	Failed   Result = "could not run"
	Skipped  Result = "not checked"
)

// Stop is one stop in one work tree.
type Stop struct {
	Time         time.Time `json:"time"`
	Milliseconds int64     `json:"milliseconds"`
	Client       string    `json:"client"`
	Session      string    `json:"session"`
	Subagent     string    `json:"subagent,omitempty"`
	WorkTree     string    `json:"workTree"`
	Result       Result    `json:"result"`
	Why          string    `json:"why,omitempty"`
	// Open is what held the task.
	Open []Concern `json:"open,omitempty"`
}

// Concern is one thing that held a task.
type Concern struct {
	Key   string `json:"key"`
	Title string `json:"title"`
	// Then is what the session's last full check found of it. Read sets it, where the agent was sent back.
	Then string `json:"then,omitempty"`
}

// What may follow a concern. A test that was removed is repaired too, which that check reports.
const (
	Repaired  = "repaired"
	StillOpen = "still open"
	NotSeen   = "not checked again"
)

// largestFile bounds the record, which has two files: the newer replaces the older when it is full.
const largestFile = 1 << 20

func paths(repo git.Repo) (older, newer string) {
	dir := filepath.Join(repo.CommonDir, "gutcheck")
	return filepath.Join(dir, "stops.old.jsonl"), filepath.Join(dir, "stops.jsonl")
}

// Append adds a stop. It is one write, so sessions need not take turns.
func Append(repo git.Repo, stop Stop) error {
	older, newer := paths(repo)
	line, err := json.Marshal(stop)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(newer), 0o700)); err != nil {
		return err
	}
	if info, err := os.Stat(newer); err == nil && info.Size() > largestFile {
		_ = os.Rename(newer, older) // the next stop tries again
	}
	file, err := os.OpenFile(newer, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append([]byte("\n"), line...)) // the break comes first, so that a torn line costs only itself
	return errors.Join(err, file.Close())
}

// Read returns the stops of all work trees, oldest first.
func Read(repo git.Repo) ([]Stop, error) {
	stops := []Stop{}
	older, newer := paths(repo)
	for _, path := range []string{older, newer} {
		content, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(content) {
			var stop Stop
			if json.Unmarshal(line, &stop) == nil && stop.Result != "" {
				stops = append(stops, stop)
			}
		}
	}
	follow(stops)
	return stops, nil
}

// follow sets what became of each concern.
func follow(stops []Stop) {
	type task struct{ session, workTree string }
	last, letGo := map[task]Stop{}, map[task]bool{}
	for _, stop := range slices.Backward(stops) {
		id := task{stop.Session, stop.WorkTree}
		later, checked := last[id]
		for i, concern := range stop.Open {
			switch {
			case stop.Result != SentBack:
			case checked && !slices.ContainsFunc(later.Open, func(c Concern) bool { return c.Key == concern.Key }):
				stop.Open[i].Then = Repaired
			case checked || letGo[id]:
				stop.Open[i].Then = StillOpen
			default:
				stop.Open[i].Then = NotSeen
			}
		}
		if !checked && (stop.Result == Passed || len(stop.Open) > 0) {
			last[id] = stop
		}
		letGo[id] = letGo[id] || stop.Result == LetGo
	}
}
