// Command gutcheck tells, for each changed function, whether any test notices when it is broken.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"gutcheck/internal/secret"
	"gutcheck/internal/text"
)

// The exit codes that every command shares.
const (
	exitClean    = 0
	exitFindings = 1
	exitError    = 2
)

func main() {
	unshadowPython()
	ctx := untilSignal()
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	if stop, ok := errors.AsType[interruption](context.Cause(ctx)); ok && code != exitClean {
		code = stop.exitCode()
	}
	os.Exit(code)
}

type interruption syscall.Signal

func (interruption) Error() string   { return "interrupted" }
func (i interruption) exitCode() int { return 128 + int(i) }

// untilSignal returns a context that a signal cancels. A second signal ends the process at once, and so does
// the end of a grace period, since a read of the standard input cannot be cancelled.
func untilSignal() context.Context {
	const grace = 5 * time.Second
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		stop := interruption((<-signals).(syscall.Signal))
		signal.Stop(signals)
		cancel(stop)
		time.Sleep(grace)
		os.Exit(stop.exitCode())
	}()
	return ctx
}

// run is the whole command line, and returns the exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	cmd, rest := lookup(args)
	c := &call{raw: rest, stdin: stdin, stdout: stdout, stderr: stderr}
	code, err := execute(ctx, cmd, c)
	if err == nil {
		return code
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	err = secret.New(os.Environ(), nil, nil).Error(err)
	if cmd.rescue != nil && cmd.rescue(c, err) {
		return exitClean
	}
	fmt.Fprintf(stderr, "gutcheck: %s\n", text.Block(err.Error()))
	if code == exitClean {
		return exitError
	}
	return code
}

func execute(ctx context.Context, cmd command, c *call) (code int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			code, err = exitError, fmt.Errorf("this is a bug in gutcheck: %v\n%s", cause, debug.Stack())
		}
	}()
	flags, act := cmd.flags()
	if err := flags.Parse(c.raw); err != nil {
		return exitError, flagError(cmd, flags, err)
	}
	if help, _ := flags.GetBool("help"); help {
		return exitClean, writeHelp(c.stdout, cmd, flags)
	}
	c.args = flags.Args()
	return act(ctx, c)
}

func flagError(cmd command, flags *pflag.FlagSet, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if near := text.Nearest(unknown.GetSpecifiedName(), names); near != "" {
			return fmt.Errorf("%w: did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w (see %s --help)", err, cmd.title())
}
