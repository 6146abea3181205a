package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/features/config"
)

func FuzzSettings(f *testing.F) {
	f.Add("version = 1\nsince = 'main'\nexclude = ['a/**']\nshard = '1/2'\ntime_budget = 1.5\n[env]\nTZ = 'UTC'\n[gate]\ntries = 3\ntimeout = 90\n[crap]\nthreshold = 6")
	f.Add("jobs = -1\n[[gate]]\nfail-on = [[1], {}]")
	f.Add("time-budget = 1e300")
	f.Add("time-budget = nan")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		var settings config.Config
		if err := settings.MergeFile(config.File{Path: dir + "/gutcheck.toml", Text: content}, dir, nil); err != nil {
			assert.ErrorContains(t, err, "gutcheck.toml: ")
			return
		}
		o := settings.Options
		assert.GreaterOrEqual(t, min(o.Jobs, o.MaxProbes, o.MaxMutants, settings.Gate.Tries, o.Shard.Count-o.Shard.Index), 0)
		assert.GreaterOrEqual(t, min(o.TimeBudget, settings.Gate.Timeout).Seconds(), 0.0)
	})
}
