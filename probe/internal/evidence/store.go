package evidence

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"gutcheck/internal/store"
	"gutcheck/probe/result"
)

const keptLogs = 40

// Store is the file that holds one probe's log. Each batch is appended as it ends, so whatever stops the probe, the
// next one carries on from there. A finished log is replaced by its conclusion. With no Path nothing is stored, and a
// failure to store only means that the work is done again.
type Store struct{ Path string }

// record is a batch's entries, or the report as JSON.
type record struct {
	Entries    []Entry
	Conclusion []byte
}

func decode(encoded []byte) (r record) {
	_ = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&r) // the journal has checked it, and this build wrote it
	return r
}

func (r record) encoded() []byte {
	var buffer bytes.Buffer
	_ = gob.NewEncoder(&buffer).Encode(r) // a test shows that every field can be
	return buffer.Bytes()
}

// Conclusion returns the report of a finished log.
func (s *Store) Conclusion() (report result.Report, ok bool) {
	if records := store.ReadJournal(s.Path); len(records) == 1 {
		ok = json.Unmarshal(decode(records[0]).Conclusion, &report) == nil
	}
	return report, ok
}

// Entries returns the runs of an unfinished log, and readies the file for more. The caller must hold the copy.
func (s *Store) Entries() []Entry {
	var entries []Entry
	records := store.ReadJournal(s.Path)
	for _, encoded := range records {
		entries = append(entries, decode(encoded).Entries...)
	}
	if len(entries) == 0 {
		records = nil
	}
	if s.Path != "" && store.WriteJournal(s.Path, records...) != nil { // a kill may have left half a record
		s.Path = ""
	}
	if s.Path != "" {
		store.KeepNewest(filepath.Dir(s.Path), keptLogs)
	}
	return entries
}

// Append adds a batch's entries.
func (s *Store) Append(entries []Entry) {
	if s.Path != "" && len(entries) > 0 && store.AppendJournal(s.Path, record{Entries: entries}.encoded()) != nil {
		s.Path = "" // a log with a hole must not go on
	}
}

// Discard makes the next probe start afresh.
func (s *Store) Discard() { _ = os.Remove(s.Path) }

// Conclude replaces the log by its report, unless that holds something that may be transient.
func (s *Store) Conclude(report result.Report) {
	encoded, err := json.Marshal(report)
	if s.Path == "" || err != nil || !lasting(report) || store.WriteJournal(s.Path, record{Conclusion: encoded}.encoded()) != nil {
		s.Discard()
	}
}

func lasting(r result.Report) bool {
	transient := []result.Reason{
		result.ReasonTimeout, result.ReasonFlaky, result.ReasonFailing, result.ReasonNotProbed, result.ReasonNoRunner, result.ReasonNoEvidence,
	}
	return r.Complete && len(r.Failing)+len(r.OtherFailing) == 0 &&
		!slices.ContainsFunc(r.Changes, func(c result.Change) bool { return slices.Contains(transient, c.Evidence.Reason) }) &&
		!slices.ContainsFunc(r.Tests, func(t result.ChangedTest) bool {
			return t.Reason != result.ReasonNoEvidence && slices.Contains(transient, t.Reason)
		}) &&
		!slices.ContainsFunc(r.Mutants, func(m result.LineMutant) bool { return m.Status == result.MutantInconclusive })
}
