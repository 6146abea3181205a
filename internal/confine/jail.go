// Package confine keeps the processes of a probe from writing outside the copy and from reaching other servers,
// and names what they were refused. It guards against accidents, not against code that was written to get out.
package confine

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"gutcheck/internal/proc"
)

// UnconfinedEnv names the variable that stands for --unconfined.
const UnconfinedEnv = "GUTCHECK_UNCONFINED"

// Access is what the user allows, as probe.Options has it.
type Access struct {
	Write, Connect []string
	Unconfined     bool
	// Env is what the settings add to the environment, which may move a tool's cache.
	Env map[string]string
}

// Places are the folders of one probe. All are absolute.
type Places struct {
	// Repo is the user's tree, from which relative paths start.
	Repo string
	// Work holds Home and every one of Private, and Temp unless that has a folder of its own around it.
	// Processes may remove and remake those, but not what holds them.
	Work, Home, Temp string
	Private          []string
	// Cache lasts between the repository's probes. Shared does too, and only builds may write there.
	Cache, Shared string
	// Uses reports whether the repository has a file with one of the names.
	Uses func(names ...string) bool
}

// Jail starts confined processes. Close it after the last has ended.
type Jail struct {
	rules   *rules
	home    *home
	log     refusalLog
	history history
	// lack is why the system cannot confine in full, if the user chose to go on without.
	lack error
	// mutants counts the runs with a mutant on.
	mutants atomic.Int32
	rebuilt atomic.Bool

	mutex sync.Mutex
	cells map[proc.Purpose]cell
}

// cell starts the processes that have one purpose.
type cell interface {
	start(cmd *exec.Cmd) error
	close()
}

// Open makes a jail, and proves on a file and a listener of its own that it holds.
func Open(places Places, access Access) (*Jail, error) {
	rules, err := newRules(places, access)
	if err != nil {
		return nil, err
	}
	j := &Jail{rules: rules, home: newHome(rules), cells: map[proc.Purpose]cell{}}
	if err := j.home.furnish(); err != nil {
		return nil, fmt.Errorf("make a private home folder: %w", err)
	}
	j.endStrays()
	if lack := j.prove(); lack != nil {
		j.Close()
		if !access.Unconfined {
			return nil, fmt.Errorf("the tests cannot be confined here: %w\nBroken code could then delete your files or reach your servers. "+
				"To agree to that on this machine, run: %s (or pass --unconfined for one probe)", lack, Consent)
		}
		j.lack = lack
	}
	return j, nil
}

// Confines is false where the system cannot, and the user chose to go on without.
func (j *Jail) Confines() bool { return j.lack == nil }

// Protects reports whether confined processes can change nothing in a folder.
func (j *Jail) Protects(folder string) bool {
	folder = resolve(folder)
	overlaps := func(path string) bool { return within(path, folder) || within(folder, path) }
	return j.Confines() && !slices.ContainsFunc(j.rules.allowed, overlaps)
}

// SetRebuilt says whether the source in the copy is itself a mutant. Builds are then confined as tests are,
// since they can run it.
func (j *Jail) SetRebuilt(rebuilt bool) { j.rebuilt.Store(rebuilt) }

func (j *Jail) mutated() bool { return j.rebuilt.Load() || j.mutants.Load() > 0 }

// Start starts a process in the jail.
func (j *Jail) Start(cmd *exec.Cmd, purpose proc.Purpose) error {
	if purpose == proc.Build && j.rebuilt.Load() {
		purpose = proc.Test
	}
	cell, err := j.cell(purpose)
	if err != nil {
		return err
	}
	// A gutcheck that the tests start can add no second supervisor, and needs none.
	cmd.Env = append(cmd.Environ(), UnconfinedEnv+"=1")
	return cell.start(cmd)
}

func (j *Jail) cell(purpose proc.Purpose) (cell, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.cells[purpose] == nil {
		opened, err := j.openCell(purpose)
		if err != nil {
			return nil, err
		}
		j.cells[purpose] = opened
	}
	return j.cells[purpose], nil
}

// Key changes with what may be written. Landlock knows a folder that was removed and made again for another.
func (j *Jail) Key() string {
	bounds := slices.Clone(j.rules.allowed)
	for _, cache := range j.rules.caches {
		bounds = append(bounds, cache.path)
	}
	for _, folder := range []string{j.rules.Work, filepath.Dir(j.rules.Temp), j.rules.Cache} {
		path := filepath.Join(folder, "identity")
		if !exists(path) {
			_ = os.WriteFile(path, []byte(rand.Text()), 0o600) // a full disk is reported elsewhere
		}
		identity, _ := os.ReadFile(path)
		bounds = append(bounds, string(identity))
	}
	return fmt.Sprintf("%.4x", sha256.Sum256(fmt.Appendf(nil, "%q", bounds)))
}

// Close ends what is left in the jail.
func (j *Jail) Close() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.endStrays()
	for _, cell := range j.cells {
		cell.close()
	}
	clear(j.cells)
}

// mark is in the environment of each process that cannot work once the jail is closed.
func (j *Jail) mark() string { return "GUTCHECK_JAIL=" + j.rules.Work + string(os.PathSeparator) }

func (j *Jail) endStrays() { proc.KillByEnv(j.mark()) }

// openDoor is the cell of a system that has no confinement.
type openDoor struct{}

func (openDoor) start(cmd *exec.Cmd) error { return cmd.Start() }
func (openDoor) close()                    {}
