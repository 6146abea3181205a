package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs"
	"gutcheck/probe/internal/scope"
	"gutcheck/runners"
)

// Project is one folder with one runner.
type Project struct {
	Runner trial.Runner
	Dir    string
}

// DetectProjects lists the projects, the deepest first.
func DetectProjects(in *scope.Inputs, settings Settings) ([]Project, error) {
	if settings.TestCommand != "" {
		return []Project{{runners.Command(settings.TestCommand, settings.CheckCommand, settings.JUnitXML), in.Repo.Prefix}}, nil
	}
	var projects []Project
	var names []string
	forced := settings.Runner != ""
	for _, runner := range runners.All() {
		names = append(names, runner.Name())
		if forced && settings.Runner != runner.Name() {
			continue
		}
		dirs := runner.Detect(in.Catalog.Tree, forced)
		if len(dirs) == 0 && forced {
			dirs = []string{in.Repo.Prefix}
		}
		for _, dir := range dirs {
			projects = append(projects, Project{runner, dir})
		}
	}
	if forced && projects == nil {
		return nil, fmt.Errorf("unknown runner %q: choose one of %s, or give --test-command", settings.Runner, strings.Join(names, ", "))
	}
	slices.SortStableFunc(projects, func(a, b Project) int {
		return cmp.Compare(len(strings.TrimPrefix(b.Dir, ".")), len(strings.TrimPrefix(a.Dir, ".")))
	})
	return projects, nil
}

func (p Project) speaks(file string) bool {
	language, _ := langs.For(file)
	return language != nil && (p.Runner.Languages() == nil || slices.Contains(p.Runner.Languages(), language.Name()))
}

// Covers reports whether a file lies in the project, in a language of its runner.
func (p Project) Covers(file string) bool { return source.Within(file, p.Dir) && p.speaks(file) }

// Around gives the positions of the nearest projects that cover a file.
func (p *Plan) Around(file string) []int {
	type aroundKey string
	return source.Cached(p.Catalog.Tree, aroundKey(file), func() []int {
		var nearest []int
		for i, project := range p.Projects {
			if project.Covers(file) && (nearest == nil || project.Dir == p.Projects[nearest[0]].Dir) {
				nearest = append(nearest, i)
			}
		}
		return nearest
	})
}

// IsNearChange reports whether a project is the nearest to a changed function or test.
func (p *Plan) IsNearChange(project int) bool {
	isNear := func(file string) bool { return slices.Contains(p.Around(file), project) }
	return slices.ContainsFunc(p.TestFiles(), isNear) || slices.ContainsFunc(p.InRole(Changed), func(t *Target) bool { return isNear(t.Document.Path) })
}

func (p *Plan) areApart(testFile, sourceFile string) bool {
	return slices.ContainsFunc(p.Around(testFile), func(project int) bool {
		runner, isPackaged := p.Projects[project].Runner.(trial.Packaged)
		return isPackaged && runner.AreApart(p.Catalog.Tree, testFile, sourceFile)
	})
}
