package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

// withData has an ignored folder of 300 MiB, in sparse files. Gutted, keeps() has the test delete what it reads.
const withData = `
runner: node
setup: mkdir -p data/bulk data/out ../beside; echo 2 | tee data/bulk/rate >../beside/rate; truncate -s 60M data/bulk/{1..5}
setup: echo API_TOKEN=hunter2hunter2hunter2 >data/out/.env
-- base/.gitignore --
/data
-- base/package.json --
{"type": "module", "scripts": {"test": "node --test"}}
-- fee.mjs --
export const fee = (weight, rate) => weight * rate;
export const keeps = () => true;
-- fee.test.mjs --
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { fee, keeps } from './fee.mjs';
const rate = (file) => (keeps() || fs.rmSync(file), Number(fs.readFileSync(file)));
`

var copyInLog = regexp.MustCompile(`cd '?([^'&]+/w/a project)`)

func TestALargeIgnoredFolderIsCopiedOnlyAsFarAsTestsNeed(t *testing.T) {
	t.Parallel()
	const reads = "assert.equal(fee(2, rate('data/bulk/rate')), 4)"
	for name, c := range map[string]struct {
		test, link string
		flags      []string
	}{
		"read":       {test: reads, link: "data"},
		"read above": {test: "assert.equal(fee(2, rate('../beside/rate')), 4)", link: "data"},
		"written":    {test: "fs.writeFileSync('data/out/log', ''); " + reads, link: "data/bulk"},
		"no link":    {test: "assert.ok(fs.lstatSync('data').isDirectory()); " + reads},
		"allowed":    {test: reads, flags: []string{"--allow-write", "."}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := fixture.New(t, withData+"test('fee', () => { "+c.test+" });\n")
			const state = "find data ../beside -printf '%p %s %T@\n' | sort"
			before := repo.Shell(state)
			report, log := probeVerbosely(t, repo, append(c.flags, "--no-self-check")...)
			assert.Equal(t, "proven", statuses(report)["fee"], log)
			assert.Equal(t, before, repo.Shell(state))

			copied := copyInLog.FindStringSubmatch(log)
			require.NotNil(t, copied, log)
			for _, folder := range []string{"data", "data/bulk", "../beside"} {
				_, err := os.Readlink(filepath.Join(copied[1], folder))
				assert.Equal(t, folder == c.link || folder == "../beside", err == nil, folder)
			}
			if c.link == "" || c.link == "data/bulk" {
				assert.NoFileExists(t, filepath.Join(copied[1], "data/out/.env"))
			}
		})
	}
}
