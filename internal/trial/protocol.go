package trial

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// RunEnv names the variable that holds the path of the run folder.
const RunEnv = "GUTCHECK_RUN"

// TestEnv names the variable that holds the TestID.String of the running test, for processes that a test starts.
const TestEnv = "GUTCHECK_TEST"

// Folder is the guard protocol: how guards of any language, in any process, learn the mutant and report hits
// with no help from the runner. A runner's shim may drive the guards of its own process directly instead.
//
// Guards find the folder through RunEnv, read once at load. Without it they read its path from the file
// "current" in the state folder; without that they do nothing. The folder holds:
//
//	mutant        one line, "GUARD VALUE SMALL", such as "7 high 0"; "0 - 0" for no mutant
//	samples.json  {"default": SAMPLE, "tests": {TEST: SAMPLE}}
//	hits-*.jsonl  appended by each process: a Hit on each line, with "guard" and "test" (TestEnv, or "") added
//
// A guard writes its first line at once, so that a crash cannot lose it, and more only when it saw something new.
type Folder struct {
	Path    string
	current string
}

// Line is the mutant as guards read it.
func (m Mutant) Line() string {
	switch {
	case m.Guard == 0:
		return "0 - 0"
	case m.Small:
		return fmt.Sprintf("%d %s 1", m.Guard, m.Value)
	}
	return fmt.Sprintf("%d %s 0", m.Guard, m.Value)
}

// OpenFolder makes the folder for one run. A run that is alone is also published as "current".
func OpenFolder(state string, run Run) (*Folder, error) {
	path, err := os.MkdirTemp(state, "run-")
	if err != nil {
		return nil, fmt.Errorf("make a run folder: %w", err)
	}
	folder := &Folder{Path: path}
	if err := folder.write(state, run); err != nil {
		folder.Close()
		return nil, fmt.Errorf("prepare a run folder: %w", err)
	}
	return folder, nil
}

func (f *Folder) write(state string, run Run) error {
	if err := os.WriteFile(filepath.Join(f.Path, "mutant"), []byte(run.Mutant.Line()+"\n"), 0o600); err != nil {
		return err
	}
	samples, err := json.Marshal(map[string]any{"default": run.Mutant.Sample, "tests": run.Samples})
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(f.Path, "samples.json"), samples, 0o600); err != nil || !run.Alone {
		return err
	}
	f.current = filepath.Join(state, "current")
	return os.WriteFile(f.current, []byte(f.Path), 0o600)
}

// Env is the variable that leads guards to the folder.
func (f *Folder) Env() string { return RunEnv + "=" + f.Path }

// Hits returns what the guards reported, by TestID.String; "" holds the hits that named no test.
func (f *Folder) Hits() map[string]Hits {
	byTest := map[string]Hits{}
	entries, _ := os.ReadDir(f.Path) // a test may have removed the folder, and no hits is no evidence
	for _, entry := range entries {
		if isHits, _ := filepath.Match("hits-*.jsonl", entry.Name()); isHits {
			content, _ := os.ReadFile(filepath.Join(f.Path, entry.Name()))
			readHits(content, byTest)
		}
	}
	return byTest
}

func readHits(content []byte, byTest map[string]Hits) {
	for line := range bytes.Lines(content) {
		var record struct {
			Hit
			Guard int    `json:"guard"`
			Test  string `json:"test"`
		}
		// A killed process leaves half a line.
		if json.Unmarshal(line, &record) != nil || record.Guard <= 0 {
			continue
		}
		if byTest[record.Test] == nil {
			byTest[record.Test] = Hits{}
		}
		byTest[record.Test].Add(record.Guard, record.Hit)
	}
}

// Close removes the folder.
func (f *Folder) Close() {
	if f.current != "" {
		_ = os.Remove(f.current)
	}
	_ = os.RemoveAll(f.Path) // what is left goes when the state folder is next emptied
}
