package cargo

import (
	"context"
	"slices"
	"sync"

	"gutcheck/internal/trial"
)

// catalog builds and lists tests when they are first asked for. It is safe for concurrent use.
type catalog struct {
	*project
	mutex   sync.Mutex
	built   products
	listed  map[*target]bool
	byFile  map[string][]*testCase
	byID    map[trial.TestID]*testCase
	hasDocs map[string]bool // files whose doctests are listed
	// brokenDocs holds rustdoc's text for the files whose doctests it could not collect.
	brokenDocs map[string]string
}

func newCatalog(p *project) *catalog {
	return &catalog{
		project: p, built: products{programs: map[*target]string{}, broken: map[*target]string{}, env: map[string][]string{}},
		listed: map[*target]bool{}, byFile: map[string][]*testCase{}, byID: map[trial.TestID]*testCase{},
		hasDocs: map[string]bool{}, brokenDocs: map[string]string{},
	}
}

// cases returns the tests of some files, and the reason for each file that could not be built.
func (c *catalog) cases(ctx context.Context, files []string) ([]*testCase, map[string]string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.listPrograms(ctx, files); err != nil {
		return nil, nil, err
	}
	if err := c.listDoctests(ctx, files); err != nil {
		return nil, nil, err
	}
	var cases []*testCase
	broken := map[string]string{}
	for _, file := range files {
		cases = append(cases, c.byFile[file]...)
		for _, t := range c.targetsOf[file] {
			if text := c.built.broken[t] + c.brokenDocs[file]; text != "" && len(c.byFile[file]) == 0 {
				broken[file] = text
			}
		}
	}
	return cases, broken, nil
}

// find returns a test that some run has reported, or nil.
func (c *catalog) find(ctx context.Context, id trial.TestID) (*testCase, error) {
	_, _, err := c.cases(ctx, []string{id.File})
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.byID[id], err
}

func (c *catalog) add(cases []*testCase) {
	for _, next := range cases {
		c.byFile[next.ID.File], c.byID[next.ID] = append(c.byFile[next.ID.File], next), next
	}
}

func (c *catalog) listPrograms(ctx context.Context, files []string) error {
	var targets []*target
	for _, file := range files {
		for _, t := range c.targetsOf[file] {
			if !c.listed[t] && !slices.Contains(targets, t) && (t.kind() != "lib" || marksTests.Match(c.Tree.Read(file))) {
				targets = append(targets, t)
			}
		}
	}
	if err := c.build(ctx, targets, &c.built); err != nil {
		return err
	}
	for _, t := range targets {
		cases, err := c.casesOf(ctx, t, &c.built)
		if err != nil {
			return err
		}
		c.add(cases)
		c.listed[t] = true
	}
	return nil
}

func (c *catalog) listDoctests(ctx context.Context, files []string) error {
	byLibrary := map[*target][]string{}
	for _, file := range files {
		for _, t := range c.targetsOf[file] {
			if hasShell && t.Doctest && !c.hasDocs[file] && c.built.broken[t] == "" {
				if c.hasDocs[file] = !marksDoctests.Match(c.Tree.Read(file)); !c.hasDocs[file] {
					byLibrary[t] = append(byLibrary[t], file)
				}
			}
		}
	}
	for library, files := range byLibrary {
		cases, failure, err := c.doctestsOf(ctx, library, files, &c.built)
		if err != nil {
			return err
		}
		c.add(cases)
		for _, file := range files {
			c.hasDocs[file], c.brokenDocs[file] = true, failure
		}
	}
	return nil
}
