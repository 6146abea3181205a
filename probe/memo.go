package probe

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/store"
)

const keptMemos = 40

func shortHash(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// memo is one remembered value. Its name holds gutcheck's build, so a build only reads what it wrote itself.
type memo struct{ path string }

// memo names the value for these settings and a key, and is inert with NoCache, or where tests may ask a server.
func (in *inputs) memo(kind, key string) memo {
	if in.options.NoCache || len(in.options.AllowConnect) > 0 {
		return memo{}
	}
	settings := in.options
	settings.Dir, settings.TimeBudget, settings.Jobs = in.repo.Prefix, 0, 0
	encoded, _ := json.Marshal(settings)
	parts := []string{buildinfo.ID(), string(encoded), key, in.ambient.String()}
	return memo{filepath.Join(sandbox.CacheDir(in.repo.Root), kind, shortHash(parts...)+".json")}
}

// sealed lets damage that leaves valid JSON be seen.
type sealed struct {
	Checksum string `json:"checksum"`
	Value    string `json:"value"`
}

func (m memo) recall(value any) bool {
	var stored sealed
	content, err := os.ReadFile(m.path)
	return err == nil && json.Unmarshal(content, &stored) == nil && stored.Checksum == shortHash(stored.Value) &&
		json.Unmarshal([]byte(stored.Value), value) == nil
}

// keep ignores failure: the work is then done again next time.
func (m memo) keep(value any) {
	encoded, err := json.Marshal(value)
	if m.path == "" || err != nil || store.WriteJSON(m.path, sealed{shortHash(string(encoded)), string(encoded)}) != nil {
		return
	}
	entries, _ := os.ReadDir(filepath.Dir(m.path))
	var infos []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range infos[min(keptMemos, len(infos)):] {
		_ = os.Remove(filepath.Join(filepath.Dir(m.path), old.Name()))
	}
}

// lasting reports whether a report holds nothing that may be transient.
func (r *Report) lasting() bool {
	transient := []Reason{ReasonTimeout, ReasonFlaky, ReasonFailing, ReasonNotProbed, ReasonNoRunner, ReasonNoEvidence}
	return r.Complete && len(r.Failing)+len(r.OtherFailing) == 0 &&
		!slices.ContainsFunc(r.Changes, func(c Change) bool { return slices.Contains(transient, c.Evidence.Reason) }) &&
		!slices.ContainsFunc(r.Mutants, func(m LineMutant) bool { return m.Status == MutantInconclusive })
}
