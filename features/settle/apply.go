package settle

import (
	"bytes"
	"fmt"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/langs"
	"gutcheck/probe"
)

// Decisions is all that a repository has recorded about its findings.
type Decisions struct {
	Ignores, Baseline Ledger
	tree              *source.Tree
}

// Read loads the decisions of the repository at root.
func Read(root string) (Decisions, error) {
	ignores, err := Load(root, IgnoresFile)
	if err != nil {
		return Decisions{}, err
	}
	baseline, err := Load(root, BaselineFile)
	return Decisions{ignores, baseline, source.NewTree(root, nil)}, err
}

// Apply marks the report's settled findings, and warns of the ignores that it shows to be stale.
// A failing test can be backlog, but cannot be ignored.
func (d Decisions) Apply(r *probe.Report) {
	all := items(r)
	excusable := slices.DeleteFunc(slices.Clone(all), func(it item) bool { return it.status == statusFailing })
	r.Warnings = append(r.Warnings, d.applyComments(excusable)...)
	for _, it := range excusable {
		entry, listed := d.Ignores[it.ID]
		if !listed && it.open && it.registeredIn != "" {
			entry, listed = d.Ignores[it.registeredIn]
		}
		switch {
		case listed && it.caught && !slices.ContainsFunc(all, func(inner item) bool { return inner.open && inner.registeredIn == it.ID }):
			r.Warnings = append(r.Warnings, Stale(entry, "a test now catches it"))
		case listed && it.open && !entry.Proposed:
			it.Settled = &probe.Settlement{Kind: probe.Ignored, Reason: entry.Reason}
		case listed && it.open && it.Settled == nil:
			it.Settled = &probe.Settlement{Kind: probe.Proposed, Reason: entry.Reason}
		}
	}
	settleTogether(r)
	// The baseline comes last and does not spread, or a new hollow test of an old hollow function would join it.
	for _, it := range all {
		if it.open && it.Settled == nil && d.Baseline.excusesItem(it) {
			it.Settled = &probe.Settlement{Kind: probe.InBaseline}
		}
	}
	copyToRows(r)
	r.Tally()
}

// Unmatched lists the ignores of which the report says nothing.
func (d Decisions) Unmatched(r probe.Report) []Entry {
	seen := map[string]bool{}
	for _, it := range items(&r) {
		seen[it.ID] = true
	}
	return slices.DeleteFunc(d.Ignores.Entries(), func(entry Entry) bool { return seen[entry.ID] })
}

// Stale words the warning for an ignore that is no longer needed.
func Stale(entry Entry, why string) string {
	return fmt.Sprintf("stale ignore %s: %s; run gutcheck ignore --remove %s", entry, why, text.Line(entry.ID))
}

func (d Decisions) applyComments(all []item) (warnings []string) {
	var files []string
	for _, it := range all {
		files = append(files, it.file)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		for _, directive := range d.directivesOf(file) {
			covered := slices.DeleteFunc(slices.Clone(all), func(it item) bool {
				return it.file != file || it.line < directive.from || it.line > directive.to
			})
			if problem := directive.settle(covered); problem != "" {
				warnings = append(warnings, fmt.Sprintf("%s:%d: %s", text.Line(file), directive.line, problem))
			}
		}
	}
	return warnings
}

func (d Decisions) directivesOf(path string) []directive {
	content := d.tree.Read(path)
	language, _ := langs.For(path)
	if language == nil || !bytes.Contains(content, []byte(Marker)) {
		return nil
	}
	file, err := language.Parse(d.tree, path, content)
	if err != nil {
		return nil
	}
	return directives(file, content)
}

// settle ignores the open findings that the comment covers, and returns what is wrong with the comment, if anything.
func (d directive) settle(covered []item) (problem string) {
	if d.reason == "" {
		return "this " + Marker + " comment has no effect: write a reason after it"
	}
	needed := len(covered) == 0
	for _, it := range covered {
		if it.open {
			it.Settled, needed = &probe.Settlement{Kind: probe.Ignored, Reason: d.reason}, true
		}
	}
	switch {
	case needed:
		return ""
	case slices.ContainsFunc(covered, func(it item) bool { return it.mutant }):
		return "stale " + Marker + " comment: tests now catch what it covers, so remove it"
	}
	return "stale " + Marker + " comment: the function is proven, so remove it unless it is there for --lines"
}

// settleTogether treats a hollow function and its hollow tests as one matter: either side is settled once all of
// the other is.
func settleTogether(r *probe.Report) {
	accuses := func(test probe.HollowTest, change probe.Change, name string) bool {
		return change.Status == probe.Hollow && (name == change.Function || name == change.Qualified) &&
			(len(change.Evidence.Blocks) == 0 || slices.ContainsFunc(change.Evidence.Blocks, func(t probe.Test) bool { return t.Place == test.Place }))
	}
	for i, test := range r.Hollow {
		var theirs []*probe.Settlement
		for _, name := range test.Survivors {
			var settled *probe.Settlement
			if at := slices.IndexFunc(r.Changes, func(c probe.Change) bool { return accuses(test, c, name) }); at >= 0 {
				settled = r.Changes[at].Settled
			}
			theirs = append(theirs, settled)
		}
		inherit(&r.Hollow[i].Finding, theirs)
	}
	for i, change := range r.Changes {
		var theirs []*probe.Settlement
		for _, test := range r.Hollow {
			if slices.ContainsFunc(test.Survivors, func(name string) bool { return accuses(test, change, name) }) {
				theirs = append(theirs, test.Settled)
			}
		}
		inherit(&r.Changes[i].Finding, theirs)
	}
}

// inherit settles an open finding if all the others are settled. One proposal among them makes it a proposal.
func inherit(finding *probe.Finding, others []*probe.Settlement) {
	if finding.Settled != nil || len(others) == 0 || slices.Contains(others, nil) {
		return
	}
	finding.Settled = others[max(0, slices.IndexFunc(others, func(s *probe.Settlement) bool { return s.Kind == probe.Proposed }))]
}
