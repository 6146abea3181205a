package secret

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// Session wraps a session so that no result or error of its holds a secret.
// A test's key or a sample that holds one is withheld, and the runner gets it back when it is next asked for.
func (m *Masker) Session(session trial.Session) trial.Session {
	if m == nil {
		return session
	}
	return maskedSession{session, m}
}

type maskedSession struct {
	trial.Session
	masker *Masker
}

func (s maskedSession) Abilities() trial.Abilities {
	abilities := s.Session.Abilities()
	if abilities.Rerun != nil {
		abilities.Rerun = s.rerun
	}
	return abilities
}

func (s maskedSession) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	m := s.masker
	run.Mutant.Sample = m.restoreSample(run.Mutant.Sample)
	if run.Samples != nil {
		samples := make(map[string]json.RawMessage, len(run.Samples))
		for test, sample := range run.Samples {
			samples[m.restore(test)] = m.restoreSample(sample)
		}
		run.Samples = samples
	}
	result, err := s.Session.Run(ctx, run)
	result.Tests = slices.Clone(result.Tests)
	for i := range result.Tests {
		m.test(&result.Tests[i])
	}
	result.Shared = mapValues(result.Shared, m.hits)
	result.Broken = mapValues(result.Broken, m.Text)
	return result, m.runnerError(err)
}

func (s maskedSession) rerun(ctx context.Context, reruns []trial.Rerun) ([][]trial.Outcome, error) {
	m := s.masker
	reruns = slices.Clone(reruns)
	for i := range reruns {
		r := &reruns[i]
		r.Test.Key, r.Mutants = m.restore(r.Test.Key), slices.Clone(r.Mutants)
		for j := range r.Mutants {
			r.Mutants[j].Sample = m.restoreSample(r.Mutants[j].Sample)
		}
	}
	outcomes, err := s.Session.Abilities().Rerun(ctx, reruns)
	for _, each := range outcomes {
		for i := range each {
			m.outcome(&each[i])
		}
	}
	return outcomes, m.runnerError(err)
}

func (m *Masker) runnerError(err error) error {
	if build, ok := errors.AsType[*trial.BuildError](err); ok {
		build.Output = m.Text(build.Output)
	}
	return m.Error(err)
}

func (m *Masker) test(test *trial.TestResult) {
	// A title that is written in the source is no secret, and must still lead to its definition.
	title := func(text string) string {
		masked := m.Text(text)
		if masked != text && m.tree != nil && bytes.Contains(m.tree.Read(cmp.Or(test.DeclaredIn, test.ID.File)), []byte(text)) {
			return text
		}
		return masked
	}
	test.Name, test.Title, test.Suite = m.Text(test.Name), title(test.Title), slices.Clone(test.Suite)
	for i, suite := range test.Suite {
		test.Suite[i] = title(suite)
	}
	if original := test.ID; m.Text(original.Key) != original.Key {
		test.ID.Key = m.withhold(original.Key)
		m.withheld.Store(test.ID.String(), original.String())
	}
	m.outcome(&test.Outcome)
}

func (m *Masker) outcome(outcome *trial.Outcome) {
	outcome.Message, outcome.Hits = m.Text(outcome.Message), m.hits(outcome.Hits)
}

func (m *Masker) hits(hits trial.Hits) trial.Hits {
	return mapValues(hits, func(hit trial.Hit) trial.Hit {
		hit.Wrong, hit.Calls = m.Text(hit.Wrong), slices.Clone(hit.Calls)
		for i, call := range hit.Calls {
			hit.Calls[i] = trial.Call{Args: m.Text(call.Args), Result: m.Text(call.Result)}
		}
		if sample := string(hit.Sample); m.Text(sample) != sample {
			hit.Sample = json.RawMessage(m.withhold(sample))
		}
		return hit
	})
}

// withhold returns what stands for a text: a JSON string that is the same on every run.
func (m *Masker) withhold(text string) string {
	digest := source.DigestOf([]byte(text))
	standIn := fmt.Sprintf(`"%s%x]"`, maskStart, digest[:6])
	m.withheld.Store(standIn, text)
	return standIn
}

func (m *Masker) restore(text string) string {
	if original, ok := m.withheld.Load(text); ok {
		return original.(string)
	}
	return text
}

// restoreSample returns no sample for one that another process withheld.
func (m *Masker) restoreSample(sample json.RawMessage) json.RawMessage {
	if !bytes.HasPrefix(sample, []byte(`"`+maskStart)) {
		return sample
	}
	if original := m.restore(string(sample)); original != string(sample) {
		return json.RawMessage(original)
	}
	return nil
}

func mapValues[M ~map[K]V, K comparable, V any](from M, change func(V) V) M {
	if from == nil {
		return nil
	}
	to := make(M, len(from))
	for key, v := range from {
		to[key] = change(v)
	}
	return to
}
