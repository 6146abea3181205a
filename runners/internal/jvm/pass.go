package jvm

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"gutcheck/internal/trial"
)

// pass is one Run under way.
type pass struct {
	session *session
	run     trial.Run
	fresh   bool
	// left is what remains of the run's Limit. Starting a JVM does not count.
	left   time.Duration
	result *trial.Result
	worker *worker
}

func (p *pass) runSuite(ctx context.Context, described *suite, files []string) error {
	defer p.release()
	loaded := trial.Hits{}
	for _, name := range files {
		if p.result.TimedOut {
			break
		}
		record := newRecord(name, p.session.files[name].fileOf)
		if err := p.runFile(ctx, described, record); err != nil {
			return err
		}
		record.settle()
		loaded.Merge(record.loading)
		record.shared.Merge(loaded)
		p.result.Shared[name] = record.shared
		if record.broken != "" && len(record.tests) == 0 {
			p.result.Broken[name] = record.broken
		}
		for _, test := range record.tests {
			p.result.Tests = append(p.result.Tests, *test)
		}
	}
	return nil
}

// runFile runs one file. If a test takes the JVM down, the tests after it go on in a new one.
func (p *pass) runFile(ctx context.Context, described *suite, record *record) error {
	request := mutantRequest(p.run.Mutant)
	request["class"] = p.session.files[record.file].classes
	prefix := trial.TestID{File: record.file}.String()
	for test, sample := range p.run.Samples {
		if key, ok := strings.CutPrefix(test, prefix); ok && sampleText(sample) != "" {
			request.Set("sample "+key, sampleText(sample))
		}
	}
	for {
		how, err := p.ask(ctx, described, request, record)
		if err != nil || how == finished {
			return err
		}
		request["class"], request["test"] = nil, record.interrupt(how)
		if p.result.TimedOut = how == outOfTime; p.result.TimedOut || len(request["test"]) == 0 {
			return nil
		}
	}
}

func (p *pass) ask(ctx context.Context, described *suite, request url.Values, record *record) (ending, error) {
	request.Del("reload")
	if p.worker == nil {
		var err error
		if p.worker, err = p.session.acquire(ctx, described, p.fresh); err != nil {
			return died, err
		}
		if !p.fresh {
			request.Set("reload", "")
		}
	}
	started, deadline := time.Now(), time.Time{}
	if p.run.Limit > 0 {
		deadline = started.Add(p.left)
	}
	how := p.worker.ask(ctx, request, deadline, record.add)
	p.left -= time.Since(started)
	p.worker.unspoilt = p.run.Mutant.Guard == 0
	if how != finished || record.strained {
		output := p.worker.stop()
		p.worker = nil
		if how == died && record.broken == "" {
			record.broken = "the JVM ended:\n" + output
		}
	}
	return how, context.Cause(ctx)
}

func (p *pass) release() {
	switch {
	case p.worker == nil:
	case p.fresh:
		p.worker.stop()
	default:
		p.session.release(p.worker)
	}
	p.worker = nil
}

func mutantRequest(mutant trial.Mutant) url.Values {
	line := "0 - 0"
	if mutant.Guard != 0 {
		small := 0
		if mutant.Small {
			small = 1
		}
		line = fmt.Sprintf("%d %s %d", mutant.Guard, mutant.Value, small)
	}
	return url.Values{"mutant": {line}, "sample": {sampleText(mutant.Sample)}}
}

// sampleText returns "" for a missing sample.
func sampleText(sample json.RawMessage) string {
	var text string
	_ = json.Unmarshal(sample, &text)
	return text
}
