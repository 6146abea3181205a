package jvm

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// TestDriver runs the driver with a scripted framework, and so needs neither JUnit nor a build tool.
func TestDriver(t *testing.T) {
	fixture.Need(t, "java", "javac")
	workspace, classes := trial.Workspace{Launcher: &proc.Launcher{}}, t.TempDir()
	t.Cleanup(workspace.Launcher.Close)
	driver := driverFor(&suite{Java: "java"})
	var err error
	driver.files["gutcheck/driver/Scripted.java"], err = os.ReadFile("testdata/driver/Scripted.java")
	require.NoError(t, err)
	require.NoError(t, driver.compile(t.Context(), workspace.Launcher, classes))
	process := host.Process{Workspace: workspace, Command: proc.Command{
		Args: []string{"java", quickStart, "-cp", classes, "gutcheck.driver.Main"}, Env: []string{trial.RunEnv + "=" + t.TempDir()},
	}}
	t.Cleanup(process.Stop)
	_, err = process.Do(t.Context(), &job{Says: map[string][]string{"framework": {"Scripted"}, "includeName": nil, "excludeName": {`Class\.off`}}})
	require.NoError(t, err)

	s := &session{files: map[string]testFile{"A.java": {fileOf: map[string]string{"gutcheck.driver.Scripted$Base": "Base.java"}}}}
	run := func(reload string, keys ...string) (ends []string, tests []trial.TestResult) {
		request := s.request(host.Job{Files: []string{"A.java"}}, trial.Mutant{}, nil)
		request.Says["test"], request.Says["reload"] = keys, []string{reload}
		seen, err := process.Do(t.Context(), request)
		require.NoError(t, err)
		tests = host.Transcripts{seen}.Result(request.Files, nil).Tests
		for _, test := range tests {
			ends = append(ends, string(test.Status)+" "+test.Message)
		}
		return ends, tests
	}

	const odd = "[\"a\\b\"], <\t\b\n> \u00e9\U0001F600 {}"
	ends, tests := run("false", "passes", "off", odd, "crashes", "breaks the framework")
	require.Equal(t, []string{
		"passed ", "skipped ", "failed " + odd, "crashed java.lang.IllegalStateException: outer\nCaused by: java.lang.NullPointerException",
		"crashed java.lang.LinkageError: no class",
	}, ends)
	assert.Equal(t, []string{"Scripted.Derived.check[1]", "Base.java"}, []string{tests[0].Name, tests[0].DeclaredIn})

	for _, step := range [][2]string{{"false", "passed "}, {"false", "failed it was set"}, {"true", "passed "}} {
		ends, _ = run(step[0], "sets a property")
		assert.Equal(t, step[1:], ends, "only a reload restores the system properties")
	}

	_, tests = run("false", "hangs")
	assert.Equal(t, trial.TimedOut, tests[0].Status)
	assert.False(t, process.Alive(), "the test may have left a thread behind")
}
