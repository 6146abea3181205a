package settle

import (
	"fmt"
	"path"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

const (
	statusFailing = "failing"
	// statusUnpinned is that of a proven function whose edit no test pins, or has lines that none runs.
	statusUnpinned = "unpinned"
)

// item is a row of any of a report's lists. Its Finding is the report's own.
type item struct {
	*probe.Finding
	// file is relative to the repository's root.
	file         string
	line         int
	name, status string
	mutant       bool
	// registeredIn is the id of the function around a handler. A decision on that covers the handler too.
	registeredIn string
	// caught is set for a proven function or a killed mutant, and open for what is left to settle.
	caught, open bool
}

func items(r *probe.Report) []item {
	var all []item
	add := func(finding *probe.Finding, place probe.Place, it item) {
		it.Finding, it.file, it.line = finding, path.Join(r.Dir, place.File), place.Line
		all = append(all, it)
	}
	for i, c := range r.Changes {
		status := string(c.Status)
		if c.Status == probe.Proven && (c.Unpinned() && !c.Agreed() || len(c.UnrunLines) > 0) {
			status = statusUnpinned
		}
		proven := status == string(probe.Proven)
		add(&r.Changes[i].Finding, c.Place, item{name: c.Qualified, status: status, caught: proven, open: !proven, registeredIn: c.RegisteredIn})
	}
	for i, t := range r.Tests {
		if t.Status == probe.TestIdle || t.Status == probe.TestSkipped || t.Status == probe.TestUnverifiable {
			add(&r.Tests[i].Finding, t.Place, item{name: t.Name, status: string(t.Status), open: true})
		}
	}
	for i, t := range r.Hollow {
		add(&r.Hollow[i].Finding, t.Place, item{name: t.Name, status: string(probe.Hollow), open: true})
	}
	for _, failing := range [][]probe.FailingTest{r.Failing, r.OtherFailing} {
		for i, t := range failing {
			add(&failing[i].Finding, t.Place, item{name: t.Name, status: statusFailing, open: true})
		}
	}
	for i, m := range r.Mutants {
		killed := m.Status == probe.MutantKilled
		add(&r.Mutants[i].Finding, m.Place, item{
			name:   fmt.Sprintf("%s: %s → %s", m.Function, text.Clip(m.Original, 60), text.Clip(m.Replacement, 60)),
			status: string(m.Status), mutant: true, caught: killed, open: !killed && m.Status != probe.MutantInvalid,
		})
	}
	return all
}

// copyToRows gives the row of each hollow or failing test the decision on that finding.
func copyToRows(r *probe.Report) {
	settled := map[string]*probe.Settlement{}
	for _, it := range items(r) {
		settled[it.ID] = it.Settled
	}
	for i, row := range r.Tests {
		r.Tests[i].Settled = settled[row.ID]
	}
}
