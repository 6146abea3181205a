package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/features/config"
	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

func TestALargeProbeOfEverythingSaysHowToDoLess(t *testing.T) {
	repo := fixture.New(t, "-- a.txt --\n")
	repo.Shell("git branch -M master")
	said := func(since string, functions int) string {
		var out strings.Builder
		cfg := config.Config{Options: probe.Options{Dir: repo.Dir, Since: since}}
		sayEarly(t.Context(), &out, &cfg)
		cfg.Options.Sized(probe.Size{Functions: functions, Tests: 900, TestFiles: 80})
		return out.String()
	}
	assert.Equal(t, "gutcheck: probing everything: 400 functions, and 900 tests in 80 files. To probe only this branch, run: gutcheck --since master\n", said("", 400))
	assert.Empty(t, said("", 20))
	assert.Empty(t, said("master", 400))
}
