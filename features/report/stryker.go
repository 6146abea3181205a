package report

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/buildinfo"
	"gutcheck/probe"
)

// stryker builds a report in the mutation-testing-report-schema. Its status Timeout counts as detected, so
// what gutcheck could not judge is a RuntimeError.
type stryker struct {
	doc       Document
	mutants   map[string][]object
	languages map[string]string
	tests     map[string][]object
	testIDs   map[probe.Test]string
}

var (
	strykerStatuses = map[probe.MutantStatus]string{
		probe.MutantKilled: "Killed", probe.MutantSurvived: "Survived", probe.MutantUncovered: "NoCoverage", probe.MutantInvalid: "CompileError",
	}
	strykerFates = map[probe.Fate]string{probe.Caught: "Killed", probe.Survived: "Survived"}
)

func writeStryker(w io.Writer, doc Document, _ Style) error {
	s := stryker{doc, map[string][]object{}, map[string]string{}, map[string][]object{}, map[probe.Test]string{}}
	if doc.run == nil {
		s.addRemarks()
	} else {
		for _, change := range doc.run.Changes {
			s.addFunction(change)
		}
		for _, mutant := range doc.run.Mutants {
			s.addLineMutant(mutant)
		}
	}
	files, testFiles := object{}, object{}
	for file, mutants := range s.mutants {
		language := cmp.Or(s.languages[file], strings.TrimPrefix(path.Ext(file), "."))
		files[file] = object{"language": language, "source": doc.Sources[file], "mutants": mutants}
	}
	for file, tests := range s.tests {
		testFiles[file] = object{"tests": tests}
	}
	return Encode(w, object{
		"schemaVersion": "2", "thresholds": object{"high": 80, "low": 60}, "files": files, "testFiles": testFiles,
		"framework": object{"name": "gutcheck", "version": buildinfo.Version()},
	})
}

// addRemarks lists findings that are not mutants in a status that leaves the score alone.
func (s *stryker) addRemarks() {
	for i, id := range s.doc.fingerprints() {
		f := s.doc.Findings[i]
		s.add(probe.Finding{}, f.File, s.doc.span(f), object{"id": id, "mutatorName": f.Rule.ID, "status": "Ignored", "statusReason": f.prose("")})
	}
}

func (s *stryker) addFunction(change probe.Change) {
	s.languages[change.File] = change.Language
	at, evidence := s.doc.wholeLines(change.File, change.Line, change.EndLine), change.Evidence
	if len(evidence.Values) == 0 {
		status := map[probe.Reason]string{probe.ReasonUnreached: "NoCoverage", probe.ReasonNotProbed: "Pending"}[evidence.Reason]
		s.add(change.Finding, change.File, at, object{
			"id": change.ID, "mutatorName": "Gutting", "status": cmp.Or(status, "RuntimeError"), "statusReason": evidence.Detail,
		})
	}
	for i, value := range evidence.Values {
		var covering, killing []probe.Test
		for _, run := range value.Runs {
			covering = append(covering, run.Test)
			if value.Fate == probe.Caught && run.Discounted == "" && (run.Gutted == "failed" || run.Gutted == "crashed") {
				killing = append(killing, run.Test)
			}
		}
		s.add(change.Finding, change.File, at, object{
			"id": fmt.Sprint(change.ID, "-", i+1), "mutatorName": "Gutting", "status": cmp.Or(strykerFates[value.Fate], "RuntimeError"),
			"description": fmt.Sprintf("%s gives its %s", nameOf(change), valueName(value)), "replacement": value.Text,
			"statusReason": evidence.Detail, "coveredBy": s.ids(covering), "killedBy": s.ids(killing),
		})
	}
}

func (s *stryker) addLineMutant(mutant probe.LineMutant) {
	var killing []probe.Test
	if mutant.KilledBy != nil {
		killing = append(killing, *mutant.KilledBy)
	}
	at := s.doc.span(Finding{Place: mutant.Place, Column: mutant.Column, EndLine: mutant.EndLine, EndColumn: mutant.EndColumn})
	s.add(mutant.Finding, mutant.File, at, object{
		"id": mutant.ID, "mutatorName": mutant.Kind, "status": cmp.Or(strykerStatuses[mutant.Status], "RuntimeError"),
		"replacement": mutant.Replacement, "statusReason": cmp.Or(mutant.Missing, mutant.Detail),
		"coveredBy": s.ids(slices.Concat(mutant.CoveredBy, killing)), "killedBy": s.ids(killing),
	})
}

func (s *stryker) add(finding probe.Finding, file string, at span, mutant object) {
	if finding.Settled != nil && finding.Settled.Kind == probe.Ignored && mutant["status"] != "Killed" {
		mutant["status"], mutant["statusReason"] = "Ignored", finding.Settled.Reason
	}
	mutant["location"] = object{
		"start": object{"line": at.line, "column": at.column}, "end": object{"line": at.endLine, "column": max(1, at.endColumn)},
	}
	s.mutants[file] = append(s.mutants[file], mutant)
}

func (s *stryker) ids(tests []probe.Test) []string {
	ids := []string{}
	for _, test := range tests {
		if s.testIDs[test] == "" {
			s.testIDs[test] = strconv.Itoa(len(s.testIDs) + 1)
			s.tests[test.File] = append(s.tests[test.File], object{"id": s.testIDs[test], "name": test.Name})
		}
		if !slices.Contains(ids, s.testIDs[test]) {
			ids = append(ids, s.testIDs[test])
		}
	}
	return ids
}
