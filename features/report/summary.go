package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// Replayed ends the summary of a result for which no test was run.
const Replayed = "Replayed from an earlier run with the same inputs."

// Summary says in one line what was found, what was proven and what was not.
func Summary(r probe.Report) string { return strings.Join(summarySentences(r), " ") }

func summarySentences(r probe.Report) []string {
	open, sentences := stillOpen(Findings(r)), testSentences(r)
	accused := len(ofRule(open, HollowTest))+len(ofRule(open, FailingTest)) > 0
	if len(r.Changes) > 0 {
		sentences = append(append(sentences, verdicts(r)), editSentences(r)...)
	} else if len(r.Tests) > 0 && r.Shard.Count <= 1 {
		if !r.Narrowed && len(r.Unread)+len(r.Unchecked) == 0 {
			sentences = append(sentences, "No function changed"+since(r)+".")
		}
	} else if !onlyUnread(r) && (len(r.Unchecked) == 0 || r.ChangedFiles+r.ChangedTests > 0) {
		sentences = append(sentences, noFunctions(r))
	}
	if len(r.Unread) > 0 {
		sentences = append(sentences, text.Count(len(r.Unread), "file")+" could not be read, and went unchecked.")
	}
	if len(r.Unchecked) > 0 {
		sentences = append(sentences, NotChecked(r.Unchecked))
	}
	if score := r.Score; score != nil && len(r.Changes)+len(r.Mutants) > 0 {
		at := len(sentences)
		if !accused && score.Killed < score.Total {
			at = 0 // the worst news comes first
		}
		sentences = slices.Insert(sentences, at, mutantScore(*score))
		if len(r.SkippedMutants) > 0 {
			sentences = slices.Insert(sentences, at+1, skippedMutants(r.SkippedMutants))
		}
	}
	if r.Unfinished {
		sentences = append(sentences, "The probe was cut off: run it again to carry on.")
	}
	if r.Memoized {
		sentences = append(sentences, Replayed)
	}
	if r.Shard.Count > 1 {
		sentences = append(sentences, fmt.Sprintf("This is shard %d of %d.", r.Shard.Index, r.Shard.Count))
	}
	return sentences
}

// NotChecked names the changed source files that gutcheck does not read.
func NotChecked(files []string) string {
	const mostNamed = 3
	names := text.Flat(strings.Join(files[:min(len(files), mostNamed)], ", "))
	if len(files) > mostNamed {
		names += fmt.Sprintf(" and %d more", len(files)-mostNamed)
	}
	return "Changed but not checked, being in another language, in a nested repository or outside the sparse checkout: " + names + "."
}

// onlyUnread reports whether all that there was to check is in files that are past a limit.
func onlyUnread(r probe.Report) bool {
	return len(r.Unread) > 0 && len(r.Changes)+r.ChangedTests == 0 && r.Shard.Count <= 1
}

func verdicts(r probe.Report) string {
	s := r.Summary
	scope := text.Count(s.Functions, "function")
	if r.Since != "" {
		scope += " changed" + since(r)
	}
	if s.Untested+s.Unverifiable == s.Functions && r.Probes == 0 {
		scope = "Nothing could be probed. " + scope
	}
	return scope + ": " + counts(
		tally{n: s.Proven, word: "proven"}, tally{n: s.Hollow, word: "hollow"}, tally{n: s.OneSided, word: "one-sided"},
		tally{n: s.Untested, word: "untested"}, tally{n: s.Unverifiable - s.NotProbed, word: "unverifiable"},
		tally{n: s.NotProbed, word: "not probed"},
	) + "."
}

func noFunctions(r probe.Report) string {
	switch {
	case r.Shard.Count > 1:
		return "No function falls in this shard."
	case r.Since == "":
		return "Nothing could be probed: no function was found."
	case len(r.Unchecked) > 0 && r.ChangedTests == 0:
		return fmt.Sprintf("No function or test that gutcheck reads changed%s.", since(r))
	case len(r.Unread)+len(r.Unchecked) > 0:
		return fmt.Sprintf("%s changed%s.", text.Count(r.ChangedTests, "test"), since(r))
	case r.ChangedTests > 0:
		return fmt.Sprintf("%s and no function changed%s.", text.Count(r.ChangedTests, "test"), since(r))
	case r.ChangedFiles > 0:
		return fmt.Sprintf("No function or test changed%s, so nothing was checked.", since(r))
	}
	return fmt.Sprintf("Nothing changed in the code%s, so nothing was checked.", since(r))
}

func mutantScore(s probe.Score) string {
	if s.Total == 0 {
		return "No line mutant could be tried."
	}
	rest := counts(tally{n: s.Survived, word: "survived"}, tally{n: s.Uncovered, word: "uncovered"}, tally{n: s.Inconclusive, word: "inconclusive"})
	return strings.TrimSuffix(fmt.Sprintf("%d of %s killed, %s", s.Killed, text.Count(s.Total, "line mutant"), rest), ", ") + "."
}

func skippedMutants(mutants []probe.SkippedMutant) string {
	byReason := map[string]int{}
	for _, mutant := range mutants {
		byReason[mutant.Reason]++
	}
	return text.Count(len(mutants), "line mutant") + " skipped: " + counts(
		tally{n: byReason["logging"], word: "in logging"}, tally{n: byReason["equivalent"], word: "equivalent"},
		tally{n: byReason["hangs"], word: "that would hang"},
	) + "."
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40,}$`)

// shortCommit is long enough to stay unique in a large repository.
func shortCommit(id string) string { return id[:min(len(id), 12)] }

func shortSince(r probe.Report) string {
	if commitID.MatchString(r.Since) {
		return shortCommit(r.Since)
	}
	return r.Since
}

func since(r probe.Report) string {
	if commitID.MatchString(r.Since) {
		return " since " + r.Since[:7]
	}
	return " since " + r.Since
}

type tally struct {
	n      int
	word   string
	isNoun bool
}

// counts lists the tallies that are not zero.
func counts(tallies ...tally) string {
	var parts []string
	for _, t := range tallies {
		switch {
		case t.n > 0 && t.isNoun:
			parts = append(parts, text.Count(t.n, t.word))
		case t.n > 0:
			parts = append(parts, fmt.Sprint(t.n, " ", t.word))
		}
	}
	return strings.Join(parts, ", ")
}

var statusOrder = []probe.Status{probe.Hollow, probe.OneSided, probe.Untested, probe.Unverifiable, probe.Proven}

func worstChangesFirst(changes []probe.Change) []probe.Change {
	return slices.SortedStableFunc(slices.Values(changes), func(a, b probe.Change) int {
		return slices.Index(statusOrder, a.Status) - slices.Index(statusOrder, b.Status)
	})
}
