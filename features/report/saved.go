package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// Parse reads a report that --json wrote.
func Parse(content []byte) (probe.Report, error) {
	const remedy = "save one with gutcheck --json --output FILE"
	content = text.Decode(content)
	var head struct {
		Schema  int             `json:"schema"`
		Changes json.RawMessage `json:"changes"`
	}
	var r probe.Report
	err := json.Unmarshal(content, &head)
	switch {
	case err == nil && head.Schema > probe.Schema:
		return r, fmt.Errorf("the report has schema %d, and this gutcheck reads up to %d: upgrade gutcheck", head.Schema, probe.Schema)
	case err == nil && (head.Schema < 1 || head.Changes == nil):
		return r, errors.New("this is not the report of a probe: " + remedy)
	case err == nil:
		err = json.Unmarshal(content, &r)
	}
	if err != nil {
		return r, fmt.Errorf("this is not a whole JSON report (%w): %s", err, remedy)
	}
	r.Tally()
	return r, nil
}

// Merge joins the reports of all the shards of one probe into the report of the whole.
func Merge(shards []probe.Report) (probe.Report, error) {
	if len(shards) == 1 && shards[0].Shard.Count == 0 {
		return shards[0], nil
	}
	shards = slices.SortedStableFunc(slices.Values(shards), func(a, b probe.Report) int { return a.Shard.Index - b.Shard.Index })
	if err := checkShards(shards); err != nil {
		return probe.Report{}, err
	}
	whole := shards[0]
	whole.Shard, whole.Memoized, whole.Sources = probe.Shard{}, false, map[string]string{}
	for _, shard := range shards {
		maps.Copy(whole.Sources, shard.Sources)
		whole.Changes = union(whole.Changes, shard.Changes, func(c probe.Change) any { return [...]any{c.ID, c.Place, c.Qualified} })
		whole.Tests = union(whole.Tests, shard.Tests, func(t probe.ChangedTest) any { return [...]any{t.ID, t.Place} })
		whole.Hollow = union(whole.Hollow, shard.Hollow, func(t probe.HollowTest) any { return t.Test })
		whole.Failing = union(whole.Failing, shard.Failing, func(t probe.FailingTest) any { return t.Test })
		whole.OtherFailing = union(whole.OtherFailing, shard.OtherFailing, func(t probe.FailingTest) any { return t.Test })
		whole.Mutants = union(whole.Mutants, shard.Mutants, func(m probe.LineMutant) any { return [...]any{m.ID, m.Place} })
		whole.SkippedMutants = union(whole.SkippedMutants, shard.SkippedMutants, func(m probe.SkippedMutant) any { return m })
		whole.Runners = union(whole.Runners, shard.Runners, func(name string) any { return name })
		whole.Warnings = union(whole.Warnings, shard.Warnings, func(warning string) any { return warning })
		whole.Unread = union(whole.Unread, shard.Unread, func(file string) any { return file })
		whole.Unchecked = union(whole.Unchecked, shard.Unchecked, func(file string) any { return file })
		whole.Complete = whole.Complete && shard.Complete
		whole.Unfinished = whole.Unfinished || shard.Unfinished
		addSurvivors(whole.Hollow, shard.Hollow)
	}
	accuseRows(whole.Tests, whole.Hollow)
	if whole.Runner == "" && len(whole.Runners) > 0 {
		whole.Runner = whole.Runners[0]
	}
	whole.Tally()
	return whole, nil
}

func checkShards(shards []probe.Report) error {
	first := shards[0]
	if first.Shard.Count == 0 {
		return errors.New("only shards can be merged, and one of these reports is whole: give it alone, or make each with --shard K/N")
	}
	seen := map[int]bool{}
	for _, r := range shards {
		mismatch := ""
		switch {
		case r.Shard.Count != first.Shard.Count || r.Shard.Index < 1 || r.Shard.Index > r.Shard.Count:
			mismatch = "number of shards"
		case r.Base != first.Base || r.Revision != first.Revision:
			mismatch = "base or source"
		case r.Dir != first.Dir:
			mismatch = "folder"
		case (r.Score == nil) != (first.Score == nil):
			mismatch = "use of --lines"
		case seen[r.Shard.Index]:
			return fmt.Errorf("shard %d/%d is given twice: give each once", r.Shard.Index, r.Shard.Count)
		}
		if mismatch != "" {
			return fmt.Errorf("shards %d/%d and %d/%d do not match in their %s: run every shard on one commit with the same flags",
				first.Shard.Index, first.Shard.Count, r.Shard.Index, r.Shard.Count, mismatch)
		}
		seen[r.Shard.Index] = true
	}
	for index := 1; index <= first.Shard.Count; index++ {
		if !seen[index] {
			return fmt.Errorf("shard %d/%d is missing: give the report of every shard", index, first.Shard.Count)
		}
	}
	return nil
}

// union returns a copy of list with the items of more that it lacks.
func union[T any](list, more []T, key func(T) any) []T {
	list, known := slices.Clone(list), map[any]bool{}
	for _, item := range list {
		known[key(item)] = true
	}
	for _, item := range more {
		if !known[key(item)] {
			list = append(list, item)
		}
	}
	return list
}

// accuseRows covers a test whose row is in one shard, and which is hollow for a function of another.
func accuseRows(rows []probe.ChangedTest, hollow []probe.HollowTest) {
	for i, row := range rows {
		at := slices.IndexFunc(hollow, func(test probe.HollowTest) bool { return test.ID == row.ID })
		if at >= 0 && !slices.Contains([]probe.TestStatus{probe.TestFailing, probe.TestSkipped, probe.TestPins}, row.Status) {
			test := hollow[at]
			rows[i].Finding, rows[i].Status, rows[i].Reason, rows[i].Evidence = test.Finding, probe.TestHollow, probe.Reason(test.Shape), test.Evidence
		}
	}
}

// addSurvivors covers a test that is hollow for functions in different shards. Its evidence is the first survivor's.
func addSurvivors(whole, shard []probe.HollowTest) {
	for _, test := range shard {
		i := slices.IndexFunc(whole, func(known probe.HollowTest) bool { return known.Test == test.Test })
		survivors := union(whole[i].Survivors, test.Survivors, func(name string) any { return name })
		if slices.Compare(test.Survivors, whole[i].Survivors) < 0 {
			whole[i] = test
		}
		whole[i].Survivors = slices.Sorted(slices.Values(survivors))
	}
}
