package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/confine"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/lab"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/scope"
)

// Each step is given the options that concern it.

func (o Options) forScope() scope.Settings {
	return scope.Settings{Dir: o.Dir, Since: o.Since, Files: o.Files, Exclude: o.Exclude, Focus: o.Focus, Audit: o.Audit, Env: o.Env, NoCache: o.NoCache}
}

func (o Options) forPlan() plan.Settings {
	return plan.Settings{
		Shard: o.Shard, Runner: o.Runner, TestCommand: o.TestCommand, CheckCommand: o.CheckCommand, JUnitXML: o.JUnitXML,
		MaxProbes: o.MaxProbes, MaxMutants: o.MaxMutants, AllTests: o.AllTests, Regressions: o.Regressions, Isolate: o.Isolate,
		Hurried: o.Hurried, Lines: o.Lines, Deep: o.Deep, Mutant: o.Mutant, Uncommitted: o.Uncommitted,
	}
}

func (o Options) forLab() lab.Settings {
	settings := lab.Settings{
		BuildCommand: o.BuildCommand, Env: o.Env, Jobs: o.Jobs, Progress: o.Progress, Log: o.Log,
		Access: confine.Access{Write: o.AllowWrite, Connect: o.AllowConnect, Unconfined: o.Unconfined, Env: o.Env},
	}
	if o.SelfCheck != nil {
		settings.SelfCheck = func(ctx context.Context, runner string, found trial.Installation) error {
			return o.SelfCheck(ctx, Planted{
				Runner: runner, Version: found.Version, Files: found.Planted, Links: found.Links,
				TestCommand: found.TestCommand, JUnitXML: found.JUnitXML, Env: o.Env, Unconfined: o.Unconfined,
			})
		}
	}
	return settings
}

// storeFor names the log of these options and inputs. Its name holds gutcheck's build, so a build only reads what it
// wrote itself. Nothing is stored with NoCache, or where tests may ask a server.
func (o Options) storeFor(in *scope.Inputs) *evidence.Store {
	if o.NoCache || len(o.AllowConnect) > 0 {
		return &evidence.Store{}
	}
	o.Dir, o.TimeBudget, o.Jobs = in.Repo.Prefix, 0, 0
	encoded, _ := json.Marshal([]any{o, o.Uncommitted})
	name := text.Hash(buildinfo.ID(), string(encoded), in.Fingerprint, in.Ambient.String())
	return &evidence.Store{Path: filepath.Join(sandbox.CacheDir(in.Repo.Root), "logs", name)}
}

func (o Options) replayFlags(in *scope.Inputs) []string {
	var flags []string
	if in.Base != "" {
		flags = append(flags, fmt.Sprintf("--since=%.12s", in.Base))
	}
	for _, flag := range [][2]string{
		{"runner", o.Runner}, {"build-command", o.BuildCommand}, {"test-command", o.TestCommand},
		{"check-command", o.CheckCommand}, {"junit-xml", o.JUnitXML},
	} {
		if flag[1] != "" {
			flags = append(flags, "--"+flag[0]+"="+in.Secrets.Text(flag[1]))
		}
	}
	if o.AllTests {
		flags = append(flags, "--all-tests")
	}
	return flags
}
