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

	"github.com/spf13/pflag"

	"gutcheck/internal/text"
)

// The exit codes that every command shares.
const (
	exitClean    = 0
	exitFindings = 1
	exitError    = 2
)

func main() {
	ctx, cancel := context.WithCancel(context.Background())
	signals, received := make(chan os.Signal, 1), make(chan syscall.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		received <- (<-signals).(syscall.Signal)
		signal.Stop(signals) // a second signal ends the process at once
		cancel()
	}()
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	if len(received) > 0 && code != exitClean {
		code = 128 + int(<-received)
	}
	os.Exit(code)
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
		err = errors.New("interrupted")
	}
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
