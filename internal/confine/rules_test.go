//go:build unix

package confine

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/trial"
)

func rulesFor(t *testing.T, access Access) (*rules, error) {
	t.Setenv("HOME", "/scratch/ann")
	places := Places{Repo: "/scratch/ann/app", Home: "/scratch/home", Temp: "/scratch/tmp", Cache: "/scratch/cache", Uses: func(...string) bool { return false }}
	return newRules(places, access)
}

func TestMistakesInWhatIsAllowedAreNamed(t *testing.T) {
	for entry, says := range map[string]string{
		"postgres://db/app": "is a URL", "5432": "names no host", ":5432": "names no host", "": "names no host", "*:80": "names no host",
		"db:pg": "has no port", "db:70000": "has no port",
	} {
		_, err := rulesFor(t, Access{Connect: []string{entry}})
		assert.ErrorContains(t, err, says, entry)
	}
	_, err := rulesFor(t, Access{Write: []string{""}})
	assert.ErrorContains(t, err, "empty path")
}

func TestRefusalsAreReadFromMessages(t *testing.T) {
	r, err := rulesFor(t, Access{})
	require.NoError(t, err)
	for message, want := range map[string]string{
		"Error: EPERM: operation not permitted, open '/scratch/ann/.app/connect.log'": `allow-write = ["~/.app/connect.log"]`,
		"PermissionError: [Errno 1] Operation not permitted: '/scratch/ann/app/x'":    `allow-write = ["./x"]`,
		"dial tcp 127.0.0.1:5432: connect: operation not permitted":                   `allow-connect = ["localhost:5432"]`,
		"Error: connect EPERM /scratch/db.sock":                                       `allow-connect = ["/scratch/db.sock"]`,
		"java.net.SocketException: Operation not permitted":                           `allow-connect = ["HOST:PORT"]`,
	} {
		refusals := r.refusalsIn("in a test\n" + message)
		require.Len(t, refusals, 1, message)
		assert.Equal(t, want, refusals[0].Setting())
	}
	assert.Empty(t, r.refusalsIn("open /scratch/tmp/read-only: permission denied\nexpected 4, got 5"))
}

func TestTheSeatbeltProfileClosesBusyPortsBeforeItOpensTheAllowed(t *testing.T) {
	r, err := rulesFor(t, Access{Write: []string{`~/a") (allow default`}, Connect: []string{"localhost:5432", "db.internal:6379"}})
	require.NoError(t, err)
	busy := busyPorts(`Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  192.168.1.5.50123      192.0.2.1.443          ESTABLISHED
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp46      0      0  *.3000                 *.*                    LISTEN
udp4       0      0  *.5353                 *.*
udp4       0      0  *.*                    *.*`)
	assert.Equal(t, []int{3000, 5353, 5432}, busy)
	args := r.testProfile(busy).args()
	assert.Regexp(t, `(?s)\(deny file-write\*.*\(allow file-write\* \(subpath \(param "P3".*\(deny network-outbound\).*"localhost:\*".*`+
		`\(deny network-outbound \(remote ip "localhost:5432"\)\).*\(allow network-outbound \(remote ip "localhost:5432"\)\).*"\*:6379"`, args[1])
	assert.Equal(t, strings.Count(args[1], "("), strings.Count(args[1], ")"))
	assert.Contains(t, args, `-DP3=/scratch/ann/a") (allow default`)
	assert.NotContains(t, r.buildProfile().args()[1], "network")
}

func TestOnlyRefusalsBeyondThoseOfTheControlCount(t *testing.T) {
	files, db := []string{"a.test.js"}, trial.Refusal{Kind: trial.Connect, Target: "localhost:5432"}
	ran := func(status trial.Status) trial.Result {
		return trial.Result{Tests: []trial.TestResult{{ID: trial.TestID{File: files[0]}, Outcome: trial.Outcome{Status: status}}}}
	}
	var h history
	for _, status := range []trial.Status{trial.Crashed, trial.Skipped} {
		h.note(files, ran(status), []tally{{db, 1}})
		assert.NotEmpty(t, h.unusual(files, []tally{{db, 1}}, true), "the test may need it")
	}
	assert.Empty(t, h.unusual(files, []tally{{db, 1}}, false))
	assert.NotEmpty(t, h.unusual(files, []tally{{db, 2}}, false))
	assert.NotEmpty(t, h.unusual([]string{"b.test.js"}, []tally{{db, 1}}, false))
	h.note(files, ran(trial.Passed), []tally{{db, 1}})
	assert.Empty(t, h.unusual(files, []tally{{db, 1}}, true))
}
