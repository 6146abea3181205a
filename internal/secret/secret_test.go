package secret_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/secret"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

const token = "zq81Xv0Lk29TmWp4Rr7d"

func ofEnvironment(entries ...string) *secret.Masker { return secret.New(entries, nil, nil) }

func ignoredFiles(t *testing.T, files map[string]string) (*source.Tree, []string) {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	return source.NewTree(root, nil), slices.Sorted(maps.Keys(files))
}

func TestOrdinaryValuesStay(t *testing.T) {
	for _, entry := range []string{
		"CI=true", "DEBUG=1", "NODE_ENV=test", "STAGE=production", "REGION=eu-central-1", "HOST=127.0.0.1:5432", "TZ=America/Argentina/Buenos_Aires",
		"HOME=/home/ada", "DATA=./fixtures/data2024", "TOKEN_FILE=/run/secrets/Token1", "PATH=/usr/local/bin:/usr/bin", `APPDATA=C:\Users\ada`,
		"DB_PASSWORD=postgres", "API_KEY=test", "API_KEY=xxxxxxxxxxxx", "API=https://api.example.com/v2/orders", "TERM=xterm-256color",
		"npm_package_name=@acme/b2b-shop", "CONFIG=config/app2.yaml", "BASE_REF=fix/a1b2-c3", "TIMEOUT=30000", "DATABASE_URL=postgres://postgres:postgres@localhost/app",
	} {
		_, value, _ := strings.Cut(entry, "=")
		assert.Equal(t, "got '"+value+"'", ofEnvironment(entry).Text("got '"+value+"'"), entry)
	}
}

func TestSecretsAreFoundInsideValues(t *testing.T) {
	for entry, hidden := range map[string]string{
		"ANYTHING=" + token:        token,
		"ANYTHING=FAKESECRETvalue": "FAKESECRETvalue",
		"DB_PASS=hunter2":          "hunter2",
		"PASSWORD=correct horse":   "correct horse",
		"GITHUB_TOKEN=" + token:    token,
		"AWS_SECRET_ACCESS_KEY=/Jalr9XUtnFEMI7MDENGbPxRfiCYzEXAMPLEKEY1": "/Jalr9XUtnFEMI7MDENGbPxRfiCYzEXAMPLEKEY1",
		"DATABASE_URL=postgres://app:p%40ssw0rd@db/shop":                 "p@ssw0rd",
		"GOPROXY=https://" + token + "@proxy.example.com":                token,
		"NOTIFY=https://hooks.example.com/services/T01/" + token:         token,
		"FEED=https://example.com/feed?page=1&apikey=abc123xy":           "abc123xy",
		"CONNECTION=Server=db;User Id=sa;Password=Tr0ub4dor;":            "Tr0ub4dor",
		"JAVA_OPTS=-Xmx1g -Ddb.password=Tr0ub4dor":                       "Tr0ub4dor",
		`SERVICE={"user": "ada", "secret": "Tr0ub4dor"}`:                 "Tr0ub4dor",
		"AUTHORIZATION=Bearer abc123xyz":                                 "abc123xyz",
	} {
		name, _, _ := strings.Cut(entry, "=")
		assert.Equal(t, "f('[secret "+name+"]')", ofEnvironment(entry).Text("f('"+hidden+"')"), entry)
	}
}

func TestSecretsAreMaskedHoweverTheyAreWritten(t *testing.T) {
	const awkward = `a"b'c\d&e f<9`
	masker := ofEnvironment("TOKEN="+token, "PASSWORD="+awkward)
	for written, want := range map[string]string{
		"'" + token[:7] + "…":                   "'[secret TOKEN]…",
		"'" + token[:7] + "'... 9 more":         "'[secret TOKEN]'... 9 more",
		token[:6] + "..." + token[13:]:          "[secret TOKEN]...[secret TOKEN]",
		"slice " + token[3:16]:                  "slice [secret TOKEN]",
		strings.ToUpper(token):                  "[secret TOKEN]",
		token + token:                           "[secret TOKEN][secret TOKEN]",
		fmt.Sprintf("%q", awkward):              `"[secret PASSWORD]"`,
		`'a"b\'c\\d&e f<9'`:                     `'[secret PASSWORD]'`,
		"?p=" + url.QueryEscape(awkward):        "?p=[secret PASSWORD]",
		fmt.Sprintf("<Buffer % x>", token):      "<Buffer [secret TOKEN]>",
		fmt.Sprintf("%d", []byte(token)):        "[[secret TOKEN]]",
		"[secret TOKEN] and " + token[:7] + "!": "[secret TOKEN] and " + token[:7] + "!",
	} {
		assert.Equal(t, want, masker.Text(written))
	}
	long := strings.Repeat("-", 200)
	assert.Equal(t, long+"[secret TOKEN]", masker.Text(long+token[:7]))
	for _, user := range []string{"a:", "ab:", "abc:"} {
		masked := masker.Text("Basic " + base64.StdEncoding.EncodeToString([]byte(user+token)))
		assert.Regexp(t, `^Basic .{0,8}\[secret TOKEN\].{0,4}$`, masked)
	}
}

func TestIgnoredFilesGiveTheirSecrets(t *testing.T) {
	for name, content := range map[string]string{
		".env":                "\uFEFF# keys\r\nPORT=3000\r\nexport THING=\"" + token + "\" # mine\r\n",
		".env.local":          "not a setting\nTHING=" + token + "\n",
		"api/.env.test":       token + "\n",
		".npmrc":              "//registry.example.com/:_authToken=" + token,
		".netrc":              "machine example.com login ada password " + token,
		".pgpass":             "db:5432:shop:ada:" + token,
		"deploy.pem":          "-----BEGIN KEY-----\n" + token + "\n-----END KEY-----\n",
		"config/local.json":   `{"db":{"host":"db","password":"` + token + `"}}`,
		"secrets.yaml":        "stripe:\n  live: " + token + "\n",
		"local_settings.py":   "SECRET_KEY = '" + token + "'\n",
		"local.properties":    "maps.apiKey=" + token + "\n",
		"settings.xml":        "<server><password>" + token + "</password></server>",
		"mine.txt":            token + "\n",
		"config/database.yml": "url: mysql://ada:" + token + "@db/shop\n",
	} {
		tree, ignored := ignoredFiles(t, map[string]string{name: content, "notes.txt": "remember the milk", "dist/app.json": `{"key": "a1b2c3d4e5"}`})
		masker := secret.New(nil, tree, func() []string { return ignored })
		assert.Regexp(t, `^3000 \[secret [\w.]+\] a1b2c3d4e5$`, masker.Text("3000 "+token+" a1b2c3d4e5"), name)
		assert.Equal(t, []string{name}, secret.Files(tree, ignored))
	}
}

func TestAMaskedErrorIsStillItsCause(t *testing.T) {
	err := ofEnvironment("TOKEN=" + token).Error(fmt.Errorf("open %s: %w", token, fs.ErrNotExist))
	require.EqualError(t, err, "open [secret TOKEN]: file does not exist")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

// leaky is a session that puts the token wherever it can, and notes what it is asked.
type leaky struct {
	trial.Session
	asked []any
}

var (
	leakyID     = trial.TestID{File: "a.test.js", Key: "takes " + token}
	leakySample = json.RawMessage(`{"name":"` + token + `"}`)
)

func leakyOutcome() trial.Outcome {
	return trial.Outcome{Message: token, Hits: trial.Hits{1: {Wrong: token, Sample: leakySample, Calls: []trial.Call{{Args: token, Result: token}}}}}
}

func (l *leaky) Run(_ context.Context, run trial.Run) (trial.Result, error) {
	l.asked = append(l.asked, run.Samples)
	return trial.Result{
		Tests:  []trial.TestResult{{ID: leakyID, Name: token, Title: token, Suite: []string{token}, Outcome: leakyOutcome()}},
		Shared: map[string]trial.Hits{"a.test.js": leakyOutcome().Hits}, Broken: map[string]string{"b.test.js": token},
	}, &trial.BuildError{Output: token}
}

func (l *leaky) Abilities() trial.Abilities {
	return trial.Abilities{Rerun: func(_ context.Context, reruns []trial.Rerun) ([][]trial.Outcome, error) {
		l.asked = append(l.asked, reruns[0].Test, reruns[0].Mutants[0].Sample)
		return [][]trial.Outcome{{leakyOutcome()}}, nil
	}}
}

func TestNoSecretLeavesASessionAndTheRunnerGetsItsOwnNamesBack(t *testing.T) {
	runner := &leaky{}
	session := ofEnvironment("TOKEN=" + token).Session(runner)
	result, err := session.Run(t.Context(), trial.Run{})
	build, _ := errors.AsType[*trial.BuildError](err)
	test := result.Tests[0]
	outcomes, err := session.Abilities().Rerun(t.Context(), []trial.Rerun{{Test: test.ID, Mutants: []trial.Mutant{{Sample: test.Hits[1].Sample}}}})
	require.NoError(t, err)
	stored, err := json.Marshal([]any{result, outcomes, build.Output})
	require.NoError(t, err)
	assert.NotContains(t, string(stored), token)

	_, _ = session.Run(t.Context(), trial.Run{Samples: map[string]json.RawMessage{test.ID.String(): test.Hits[1].Sample}})
	assert.Equal(t, []any{leakyID, leakySample, map[string]json.RawMessage{leakyID.String(): leakySample}}, runner.asked[1:])
}
