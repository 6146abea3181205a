package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"gutcheck/internal/trial"
)

const memoryEnv = "GUTCHECK_MEMORY_LIMIT"

// memoryLimit stops gutted code that allocates without end. The default is above what a build needs.
func memoryLimit() (bytes int64, err error) {
	const defaultMiB = "6144"
	given := cmp.Or(os.Getenv(memoryEnv), defaultMiB)
	mebibytes, err := strconv.ParseUint(given, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%s is %q: give a whole number of MiB, such as 2048, or 0 for no limit", memoryEnv, given)
	}
	return int64(mebibytes) << 20, nil
}

// exhausted matches the errors with which runtimes end code that uses up the stack, memory or disk.
var exhausted = regexp.MustCompile(strings.Join([]string{
	`Maximum call stack size exceeded|Invalid (string|(typed )?array( buffer)?) length|(Set|Map) maximum size exceeded`,
	`Array buffer allocation failed|heap out of memory|Cannot create a string longer than|maxBuffer length exceeded|ENOBUFS`,
	`RecursionError|MemoryError|StackOverflowError`,
	`makeslice: (len|cap) out of range|capacity overflow|memory allocation of \d+ bytes failed`,
	`ENOSPC|ENOMEM|EMFILE|(?i:no space left on device|cannot allocate memory|too many open files)`,
}, "|"))

// discountRunaway turns a crash from exhaustion into a time-out. It is an endless loop that the runtime stopped
// before we did, and would fail the test whatever the test asserts. For a line mutant any exception is a kill.
func (t *target) discountRunaway(outcome *trial.Outcome) {
	if t.role != lineMutant && outcome.Status == trial.Crashed && exhausted.MatchString(outcome.Message) {
		outcome.Status = trial.TimedOut
	}
}

// lostFolder reports whether a runner's error came of gutted code removing what it needs to start.
func (l *lab) lostFolder(ctx context.Context, p *project, err error) bool {
	if err == nil || ctx.Err() != nil {
		return false
	}
	_, gone := os.Stat(filepath.Join(l.copy.Root, p.dir))
	return gone != nil || errors.Is(err, fs.ErrNotExist)
}
