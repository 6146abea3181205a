package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

const pinAResult = "Assert its exact result for one input."

// wordings gives what was seen and what to do, for each reason.
var wordings = map[Reason][2]string{
	ReasonErrorPath:       {"Its tests only see it throw or return nothing, so any constant result would fail them alike.", "Add a test of its result for a valid input."},
	ReasonPresenceOnly:    {"Its tests only check that a result is there, not what it is.", pinAResult},
	ReasonUnreached:       {"No test runs it.", "Add a test that calls it and asserts what it gives."},
	ReasonUnnoticed:       {"Tests run it on their way, and none notices when it is broken.", "Add a test of its result or its effect."},
	ReasonRelationUnbound: {"Its tests check something, but every wrong value passes them.", pinAResult},
	ReasonCrashOnly:       {"Wrong values crash its tests, and no assertion is seen to fail.", pinAResult},
	ReasonTimeout:         {"Its tests hang when it is broken, and a time-out proves nothing.", "Add a test that calls it directly and asserts what it gives."},
	ReasonFlaky:           {"A test of it does not give the same result twice.", "Make that test pass when it is run again in the same folder."},
	ReasonFailing:         {"A test that reaches it fails with no mutant.", "Get that test to pass, then run again."},
	ReasonNotProbed:       {"A cap or the time budget ended the probe first.", "Raise --max-probes or --time-budget, or narrow the diff."},
	ReasonNoRunner:        {"", "Install the runner, name it with --runner, or give --test-command."},
	ReasonNotBuilt:        {"", "Turn that on in the environment, or give a --test-command that does."},
	ReasonNoGuard:         {"", "Check its tests by reading them."},
	ReasonNoEvidence:      {"The reruns did not reach it, or did not finish.", "Run again with --isolate --verbose to see each command."},
}

func explain(r *record, v verdict) (detail, advice string) {
	switch {
	case v.status == Proven:
		return "A test fails when it is broken.", ""
	case v.status == Hollow:
		return explainHollow(r.function, v.restsOn[0].stance.shape)
	case v.reason == ReasonOneDirection:
		return explainOneDirection(r)
	case v.reason == ReasonNotBuilt:
		return sentence("No test runs it in this build: " + r.function.Unbuilt), wordings[v.reason][1]
	case v.reason == ReasonNoGuard:
		return sentence("It cannot be gutted: " + cmp.Or(r.obstacleDetail, "no wrong value that differs from its body can be built")), wordings[v.reason][1]
	case v.reason == ReasonNotProbed && strings.HasPrefix(r.obstacleDetail, "--files"):
		return r.obstacleDetail, "Add that file to --files, or leave the flag out."
	case v.reason == r.obstacle:
		return sentence(r.obstacleDetail), wordings[v.reason][1]
	case v.reason == ReasonRelationUnbound && r.function.Returns != source.ReturnsValue:
		return "Its tests check something, but pass when it does nothing.", "Add a test that asserts its effect."
	}
	return wordings[v.reason][0], wordings[v.reason][1]
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }

func explainOneDirection(r *record) (detail, advice string) {
	survivor := r.open()[0]
	if r.function.Returns == source.ReturnsError && survivor == source.High {
		return "Its tests pass when it never gives an error.", "Add a test of an input that it must refuse."
	}
	if r.function.Returns == source.ReturnsError {
		return "Its tests pass when it always gives an error.", "Add a test of an input that it must accept, or assert the error's text."
	}
	text := cmp.Or(r.attempt(survivor).text, "the "+string(survivor)+" value")
	advice = pinAResult
	if r.any(func(w *witness) bool { return w.seen.Kind == trial.Boolean }) {
		advice = "Add a test of an input for which the answer is the other one."
	}
	return fmt.Sprintf("Its tests pass when it always returns %s.", text), advice
}

func explainHollow(function *source.Function, shape Shape) (detail, advice string) {
	what := map[Shape]string{
		SelfComparison: "compares %s with itself",
		TypeOnly:       "only checks the type of what %s returns",
		ExistenceOnly:  "only checks that %s returns something",
		CannotFail:     "calls %s and has no assertion that can fail",
	}[shape]
	if function.Returns != source.ReturnsValue {
		return fmt.Sprintf("The test "+what+", so it passes when the function does nothing.", function.Name), "Assert the effect that the call must have."
	}
	return fmt.Sprintf("The test "+what+", so it passes with any wrong result.", function.Name), "Assert the exact result, worked out from the specification."
}

// cautions says where a proof is thinner than usual.
func cautions(r *record, v verdict) []string {
	if v.status != Proven {
		return nil
	}
	var notes []string
	caught := filter(r.values(), r.caught)
	if len(caught) == 1 {
		notes = append(notes, "This proof rests on one wrong value, caught twice.")
	}
	byAssertion := r.any(func(w *witness) bool {
		return slices.ContainsFunc(caught, func(value source.Value) bool { return r.catches(w, value) && w.under[value].status == trial.Failed })
	})
	if !byAssertion {
		notes = append(notes, "This proof rests on exceptions: no assertion was seen to fail.")
	}
	if slices.ContainsFunc(caught, func(value source.Value) bool { return r.attempt(value).standIn }) {
		notes = append(notes, "No value of its own type could be built, so a stand-in was used.")
	}
	return notes
}
