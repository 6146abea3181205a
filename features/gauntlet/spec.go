package gauntlet

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"gutcheck/internal/text"
	"gutcheck/langs/inventory"
)

const fewestScenarios, mostScenarios = 3, 7

var numberedStep = regexp.MustCompile(`(?m)^\s*\d+[.)]\s+\S`)

func gateSpecifier(ctx context.Context, in *inspection) (string, error) {
	names, err := in.scenarios()
	if err != nil {
		return "", err
	}
	if len(names) < fewestScenarios || len(names) > mostScenarios {
		return "", refuse("%s has %s, and must have %d to %d.", in.spec(".feature"), text.Count(len(names), "scenario"), fewestScenarios, mostScenarios)
	}
	if steps, _ := text.ReadFile(filepath.Join(in.work.Root, in.spec(".qa.md"))); !numberedStep.Match(steps) {
		return "", refuse("%s is missing or has no numbered steps. List there, as 1., 2. and so on, how a person checks the story.", in.spec(".qa.md"))
	}
	changed, err := in.changed(ctx, ".")
	if err != nil {
		return "", err
	}
	code := slices.DeleteFunc(changed, func(file string) bool {
		return !inventory.IsCode(file) && (strings.HasPrefix(file, "features/") || strings.HasPrefix(file, folder+"/") || path.Ext(file) == ".md")
	})
	if len(code) > 0 {
		return "", refuse("the specifier changes no code, and this stage changed %s. Put that back.", listed(code))
	}
	return text.Count(len(names), "scenario") + ".", nil
}

func (in *inspection) spec(suffix string) string { return "features/" + in.run.Slug + suffix }

func (in *inspection) scenarios() ([]string, error) {
	content, err := text.ReadFile(filepath.Join(in.work.Root, in.spec(".feature")))
	if err != nil {
		return nil, refuse("%s is missing. Write the story's scenarios there, in Gherkin.", in.spec(".feature"))
	}
	names, err := scenarioNames(content)
	if err != nil {
		return nil, refuse("%s does not parse as a Gherkin feature: %v", in.spec(".feature"), err)
	}
	return names, nil
}

// scenarioNames counts an outline as one scenario. Each needs steps, and a name by which qa can report on it.
func scenarioNames(feature []byte) ([]string, error) {
	document, err := gherkin.ParseGherkinDocument(bytes.NewReader(bytes.ToValidUTF8(feature, []byte("\uFFFD"))), (&messages.Incrementing{}).NewId)
	if err != nil || document.Feature == nil {
		return nil, err
	}
	var scenarios []*messages.Scenario
	for _, child := range document.Feature.Children {
		scenarios = append(scenarios, child.Scenario)
		for i := 0; child.Rule != nil && i < len(child.Rule.Children); i++ {
			scenarios = append(scenarios, child.Rule.Children[i].Scenario)
		}
	}
	var names []string
	for _, scenario := range slices.DeleteFunc(scenarios, func(s *messages.Scenario) bool { return s == nil }) {
		if scenario.Name == "" || len(scenario.Steps) == 0 || slices.Contains(names, scenario.Name) {
			return nil, fmt.Errorf("the scenario at line %d needs steps and a name of its own", scenario.Location.Line)
		}
		names = append(names, scenario.Name)
	}
	return names, nil
}

func gateQA(ctx context.Context, in *inspection) (string, error) {
	names, err := in.scenarios()
	if err != nil {
		return "", err
	}
	failed, unreported := qaResults(in.report, names)
	if len(unreported) > 0 {
		return "", refuse("%s needs PASS or FAIL, with evidence, for each scenario, as in \"PASS NAME: what you ran and saw\". It lacks that for: %s.", reportPath, listed(unreported))
	}
	changed, err := in.changed(ctx, ".")
	if code := slices.DeleteFunc(changed, func(file string) bool { return !inventory.IsCode(file) }); len(code) > 0 {
		return "", refuse("qa reports and does not repair, since no gate comes after it. This stage changed %s. Put that back.", listed(code))
	}
	if len(failed) > 0 {
		return fmt.Sprintf("FAIL: %s.", listed(failed)), err
	}
	return fmt.Sprintf("PASS: all %d scenarios.", len(names)), err
}

var (
	qaVerdict = regexp.MustCompile(`\b(PASS|FAIL)(ED)?\b`)
	// qaLabels are words around a verdict that are not evidence for it.
	qaLabels = regexp.MustCompile(`(?i)\b(scenario|result|verdict|status|evidence)\b|(?m)^\W*\d+[.)]`)
	anyWord  = regexp.MustCompile(`[\pL\pN]`)
)

// qaResults reads, for each scenario, the lines from one that names it up to one that names another.
func qaResults(report string, names []string) (failed, unreported []string) {
	sections, current := map[string]string{}, ""
	longestFirst := slices.SortedFunc(slices.Values(names), func(a, b string) int { return len(b) - len(a) })
	for line := range strings.Lines(report) {
		for _, name := range longestFirst {
			if at := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(name)).FindStringIndex(line); at != nil {
				current, line = name, line[:at[0]]+" "+line[at[1]:]
				break
			}
		}
		sections[current] += line
	}
	for _, name := range names {
		verdict := qaVerdict.FindStringSubmatch(sections[name])
		if verdict == nil || !anyWord.MatchString(qaLabels.ReplaceAllString(qaVerdict.ReplaceAllString(sections[name], ""), "")) {
			unreported = append(unreported, name)
		} else if verdict[1] == "FAIL" {
			failed = append(failed, name)
		}
	}
	return failed, unreported
}
