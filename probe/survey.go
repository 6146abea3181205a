package probe

import (
	"context"

	"gutcheck/internal/source"
	"gutcheck/langs"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/scope"
	"gutcheck/runners"
)

// Contents is what a probe would work with in a repository.
type Contents struct {
	// Sources and Tests count the files, by the name of their language.
	Sources, Tests map[string]int
	Projects       []Project
}

// Project is one folder with one runner.
type Project struct {
	Dir, Runner string
	// Languages is nil for a runner of any language.
	Languages []string
	// Version names the runner and what it runs on. Fault says why it cannot be used, and what to do.
	Version string
	Fault   error
}

// Survey finds the languages and runners of a repository, and gives each runner its self-check. It runs no test of the user's.
func Survey(ctx context.Context, options Options) (Contents, error) {
	options.Since = ""
	in, err := scope.Read(ctx, options.forScope())
	if err != nil {
		return Contents{}, err
	}
	found := Contents{Sources: map[string]int{}, Tests: map[string]int{}}
	for role, counts := range map[source.Role]map[string]int{source.Production: found.Sources, source.TestCode: found.Tests} {
		for _, file := range in.Catalog.Files(role) {
			language, _ := langs.For(file)
			counts[language.Name()]++
		}
	}
	projects, err := plan.DetectProjects(in, options.forPlan())
	for _, each := range projects {
		project := Project{Dir: each.Dir, Runner: each.Runner.Name(), Languages: each.Runner.Languages()}
		installation, fault := each.Runner.Locate(ctx, in.Catalog.Tree, each.Dir)
		if check := options.forLab().SelfCheck; fault == nil && check != nil && installation.Planted != nil {
			fault = check(ctx, project.Runner, installation)
		}
		project.Version, project.Fault = runners.Describe(ctx, installation), in.Secrets.Error(fault)
		found.Projects = append(found.Projects, project)
	}
	return found, err
}
