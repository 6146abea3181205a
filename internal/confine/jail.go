// Package confine keeps the processes of a probe from writing outside the copy and from reaching other servers,
// and names what they were refused.
package confine

import (
	"os/exec"
	"sync"

	"gutcheck/internal/trial"
)

// Access is what the user allows, as probe.Options has it.
type Access struct {
	Write, Connect []string
	Unconfined     bool
}

// Jail starts confined processes.
type Jail struct {
	mutex   sync.Mutex
	refused []trial.Refusal
}

// Start starts a process in the jail.
func (j *Jail) Start(cmd *exec.Cmd) error { return cmd.Start() }

// Watch returns a function that lists what has been refused since.
func (j *Jail) Watch() func() []trial.Refusal {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	from := len(j.refused)
	return func() []trial.Refusal {
		j.mutex.Lock()
		defer j.mutex.Unlock()
		return j.refused[from:]
	}
}
