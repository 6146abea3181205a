package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/result"
)

const pinAResult = "Assert its exact result for one input."

// wordings gives what was seen and what to do, for each reason.
var wordings = map[result.Reason]struct{ detail, advice string }{
	result.ReasonErrorPath:       {"Its tests only see it throw or return nothing, so any constant result would fail them alike.", "Add a test of its result for a valid input."},
	result.ReasonPresenceOnly:    {"Its tests only check that a result is there, not what it is.", pinAResult},
	result.ReasonUnreached:       {"No test runs it.", "Add a test that calls it and asserts what it gives."},
	result.ReasonUnnoticed:       {"Tests run it on their way, and none notices when it is broken.", "Add a test of its result or its effect."},
	result.ReasonRelationUnbound: {"Its tests check something, but every wrong value passes them.", pinAResult},
	result.ReasonCrashOnly:       {"Wrong values crash its tests, and no assertion is seen to fail.", pinAResult},
	result.ReasonTimeout:         {"Its tests hang when it is broken, and a time-out proves nothing.", "Add a test that calls it directly and asserts what it gives."},
	result.ReasonFlaky:           {"A test of it does not give the same result twice.", "Make that test pass when it is run again in the same folder."},
	result.ReasonFailing:         {"A test that reaches it fails with no mutant.", "Get that test to pass, then run again."},
	result.ReasonNotProbed:       {"A cap or the time budget ended the probe first.", "Run again to carry on, raise --max-probes or --time-budget, or narrow the diff."},
	result.ReasonNoRunner:        {"", "Install the runner, name it with --runner, or give --test-command."},
	result.ReasonNotBuilt:        {"", "Turn that on in the environment, or give a --test-command that does."},
	result.ReasonNoGuard:         {"", "Check its tests by reading them."},
	result.ReasonNoEvidence:      {"The reruns did not reach it, or did not finish.", "Run again with --isolate --verbose to see each command."},
}

func describe(v judge.Function) (detail, advice string) {
	t, usual := v.Target, wordings[v.Reason]
	refused := slices.IndexFunc(t.Mutants(), func(m *evidence.Mutant) bool { return len(m.Refused) > 0 })
	switch hindrance := shortened(v.Obstacle.Detail); {
	case v.Status == result.Proven:
		return "A test fails when it is broken.", ""
	case v.Status == result.Hollow:
		return describeHollow(t.Function, v.RestsOn[0].Shape())
	case v.Reason == result.ReasonOneDirection:
		return describeOneDirection(t)
	case len(v.Skipped) > 0:
		return describeSkip(v.Skipped[0]), "Give that test what it needs, such as a variable with --env, and run again."
	case v.Reason == result.ReasonNotBuilt:
		return sentence("No test runs it in this build: " + t.Function.Unbuilt), usual.advice
	case v.Reason == result.ReasonNoGuard:
		return sentence("It cannot be gutted: " + cmp.Or(hindrance, "no wrong value that differs from its body can be built")), usual.advice
	case v.Reason == result.ReasonNeedsAccess:
		return sentence(hindrance), allowing(v.Obstacle.Refused)
	case v.Reason == result.ReasonNotProbed && hindrance != "":
		return hindrance, "Add that file to --files, or leave the flag out."
	case hindrance != "":
		return sentence(hindrance), usual.advice
	case v.Reason == result.ReasonNoEvidence && refused >= 0:
		return fmt.Sprintf("When it is broken its tests are refused %s, and a refusal is no catch.", t.Mutants()[refused].Refused[0]), pinAResult
	case v.Reason == result.ReasonRelationUnbound && t.Function.Returns != source.ReturnsValue:
		return "Its tests check something, but pass when it does nothing.", "Add a test that asserts its effect."
	}
	return usual.detail, usual.advice
}

func describeSkip(test *evidence.Test) string {
	if why := text.FirstLine(test.Message); why != "" {
		return sentence(fmt.Sprintf("Its test %q skipped itself: %s", test.Name, shortened(why)))
	}
	return fmt.Sprintf("Its test %q skipped itself, and gave no reason.", test.Name)
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }

// allowing gives the line that lets tests do the first thing that they were refused.
func allowing(refused []trial.Refusal) string {
	return "If broken code may have that access too, allow it in gutcheck.toml: " + refused[0].Setting()
}

func describeOneDirection(t *evidence.Target) (detail, advice string) {
	survivor := t.Open()[0]
	if t.Function.Returns == source.ReturnsError && survivor.Value == source.High {
		return "Its tests pass when it never gives an error.", "Add a test of an input that it must refuse."
	}
	if t.Function.Returns == source.ReturnsError {
		return "Its tests pass when it always gives an error.", "Add a test of an input that it must accept, or assert the error's text."
	}
	advice = pinAResult
	if t.Any(func(c *cover) bool { return c.Seen.Kind == trial.Boolean }) {
		advice = "Add a test of an input for which the answer is the other one."
	}
	return fmt.Sprintf("Its tests pass when it always returns %s.", valueText(survivor)), advice
}

func notes(v judge.Function) []string {
	var all []string
	if v.Status == result.Proven {
		all = cautions(v.Target)
	}
	if v.Misfit {
		all = append(all, "Its old body no longer fits the code around it, so whether a test pins the change is not known.")
	}
	return all
}

// cautions says where a proof is thinner than usual.
func cautions(t *evidence.Target) []string {
	var thin []string
	caught := list.Filter(t.Mutants(), (*evidence.Mutant).Caught)
	if len(caught) == 1 {
		thin = append(thin, "This proof rests on one wrong value, caught twice.")
	}
	byAssertion := func(m *evidence.Mutant) bool {
		return t.Any(func(c *cover) bool { return m.CaughtBy(c) && m.Under(c).Status == trial.Failed })
	}
	byWaiting := func(m *evidence.Mutant) bool {
		return t.Any(func(c *cover) bool { return m.CaughtBy(c) && m.Under(c).Message == trial.LeftWaiting })
	}
	switch {
	case slices.ContainsFunc(caught, byAssertion):
	case slices.ContainsFunc(caught, byWaiting):
		thin = append(thin, "This proof rests on a test that was left waiting: no assertion was seen to fail.")
	default:
		thin = append(thin, "This proof rests on exceptions: no assertion was seen to fail.")
	}
	if slices.ContainsFunc(caught, func(m *evidence.Mutant) bool { return m.StandIn }) {
		thin = append(thin, "No value of its own type could be built, so a stand-in was used.")
	}
	return thin
}
