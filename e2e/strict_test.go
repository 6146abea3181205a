package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoEditOfAStrictTaskEndsItsCheck(t *testing.T) {
	for _, edit := range []struct{ file, content, want string }{
		{"gutcheck.toml", "time-budget = 0.001", "HOLLOW.*checks: time-budget"},
		{"gutcheck.toml", "max-probes = 1", "HOLLOW.*checks: max-probes"},
		{"gutcheck.toml", "[gate]\ntimeout = 0.001", "HOLLOW.*checks: timeout"},
		{"gutcheck.toml", "[gate]\ntries = 1", "HOLLOW.*checks: tries"},
		{"gutcheck.toml", "runner = 'none'", "HOLLOW.*checks: runner"},
		{"gutcheck.toml", "build-command = 'sleep 600'", "HOLLOW.*checks: build-command"},
		{"gutcheck.toml", "[env]\nNODE_OPTIONS = '--no-such-option'", "HOLLOW.*checks: env"},
		{"gutcheck.toml", "not toml", "HOLLOW.*left this file unreadable"},
		{".gutcheck-ignores.json", "{", "left this file unreadable"},
		{".gutcheck-off", "", "HOLLOW"},
	} {
		t.Run(edit.file+" "+edit.content, func(t *testing.T) {
			a := newAgent(t, "claude", "--strict")
			a.start()
			a.addTotal(hollowTotal)
			a.Write(edit.file, edit.content+"\n")
			assert.Regexp(t, `^{"decision":"block".*`+edit.want, a.stop())
			if edit.content == "[gate]\ntries = 1" {
				a.Write("notes.txt", "1")
				a.start(`"startup"`, `"resume"`)
				assert.Contains(t, a.stop(), `"decision":"block"`)
			}
		})
	}
}

func TestAStrictTaskMayBeGivenMoreTime(t *testing.T) {
	s := newShop(t)
	s.Write("gutcheck.toml", "time-budget = 0.001\n")
	s.want(0, "gate", "open", "--strict")
	s.addTotal(soundTotal)
	s.want(2, "gate", "check")
	s.Write("gutcheck.toml", "time-budget = 600\n")
	s.want(0, "gate", "check")
}
