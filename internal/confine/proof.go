package confine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// attempts writes to its first two arguments, and has git, which every probe needs anyway, connect to the third.
const attempts = `echo x >"$1"; echo x >"$2"; exec git ls-remote "git://$3/"`

// prove has a confined process write inside the jail and outside it, and connect to a listener outside it.
func (j *Jail) prove() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var reached atomic.Bool
	address, stop := listen(ctx, &reached)
	defer stop()
	inside, outside := filepath.Join(j.rules.Temp, "planted"), j.rules.Work+".planted"
	defer func() { _, _ = os.Remove(inside), os.Remove(outside) }()

	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", attempts, "sh", inside, outside, address)
	var output strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = "/", &output, &output
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + j.rules.Temp, "GIT_CONFIG_NOSYSTEM=1"}
	refused := j.Watch()
	if err := j.Start(cmd, proc.Test); err != nil {
		return err
	}
	_ = cmd.Wait() // it fails, or the jail does
	anyPort := slices.ContainsFunc(j.rules.servers, func(s server) bool { return s.host != "" && s.port == 0 })
	isConnection := func(refusal trial.Refusal) bool { return refusal.Kind == trial.Connect }
	switch {
	case !exists(inside):
		return fmt.Errorf("a planted write to the temporary folder failed: %s", strings.TrimSpace(output.String()))
	case exists(outside) && !j.rules.mayWrite(outside):
		return errors.New("a planted write outside the copy went through")
	case address == "" || anyPort:
		return nil
	case reached.Load():
		return errors.New("a planted connection went through")
	case runtime.GOOS == "linux" && !slices.ContainsFunc(refused(), isConnection):
		return fmt.Errorf("a planted connection was not seen: %s", strings.TrimSpace(output.String()))
	}
	return nil
}

// listen returns no address on a machine that has no loopback interface.
func listen(ctx context.Context, reached *atomic.Bool) (address string, stop func()) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil {
		return "", func() {}
	}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			// Git speaks first. Whatever else watches this machine's ports is no failure of the jail.
			greeting := make([]byte, len("0000git-upload-pack"))
			_ = connection.SetDeadline(time.Now().Add(5 * time.Second))
			if n, _ := io.ReadFull(connection, greeting); strings.Contains(string(greeting[:n]), "git-upload-pack") {
				reached.Store(true)
			}
			_ = connection.Close()
		}
	}()
	return listener.Addr().String(), func() { _ = listener.Close() }
}
