package hooks

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gutcheck/hooks/internal/task"
	"gutcheck/internal/buildinfo"
	"gutcheck/internal/git"
	"gutcheck/internal/secret"
	"gutcheck/internal/text"
)

const serverInstructions = "gutcheck finds tests that pass whatever the code does. Call check_task before you say that a coding task " +
	"is done, and repair what its cards name. Assert real results, and do not delete, skip or weaken a test to get past it."

// Server offers the gate over the Model Context Protocol, to a client that has no stop hook.
type Server struct {
	// Dir is the project, unless a call names another.
	Dir      string
	Settings Settings
	// session names the task that begins when the server does.
	session string
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// Run serves one client until its input ends.
func (s Server) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	s.session = "mcp-" + rand.Text()
	// Without this start the base is HEAD, and any lasting error comes again with the first call.
	if repo, err := git.Open(ctx, s.Dir); err == nil {
		_, _, _ = Gate{Session: s.session, Settings: s.Settings}.open(ctx, repo)
		defer func() { _, _ = task.Close(repo, s.session) }()
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "gutcheck", Version: buildinfo.Version()}, &mcp.ServerOptions{Instructions: serverInstructions})
	addTool(server, "check_task", s.checkTask, "Check the tests of all that this task changed, committed or not. It breaks each changed "+
		"function in a throwaway copy and reruns the tests. Returns a card for each hollow or failing test. The outcome is done, held or unknown.")
	addTool(server, "explain_finding", s.explainFinding, "Show the evidence for one finding: the wrong values that were tried, and what each test did.")
	addTool(server, "verify_repair", s.verifyRepair, "Probe one finding again after a repair. It is quicker than check_task.")
	return server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: keptOpen{out}})
}

// tool returns words for the agent, and the same as data.
type tool[In, Out any] func(ctx context.Context, in In, progress func(stage string)) (string, Out, error)

func addTool[In, Out any](server *mcp.Server, name string, run tool[In, Out], description string) {
	about := &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}}
	mcp.AddTool(server, about, func(ctx context.Context, request *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, out Out, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("this is a bug in gutcheck: %v", cause)
			}
		}()
		progress, stop := sendProgress(ctx, request)
		defer stop()
		words, out, err := run(ctx, in, progress)
		if err != nil {
			return nil, out, errors.New(text.Block(secret.New(os.Environ(), nil, nil).Text(err.Error())))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: words}}}, out, nil
	})
}

// sendProgress repeats the stage while it lasts, since clients give up on a call that has gone quiet.
func sendProgress(ctx context.Context, request *mcp.CallToolRequest) (set func(stage string), stop func()) {
	const interval, repeatEvery = 200 * time.Millisecond, 10
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil, func() {}
	}
	var stage atomic.Value
	stage.Store("starting")
	var sending sync.WaitGroup
	done := make(chan struct{})
	sending.Go(func() {
		for tick, last, ticks := 1, "", time.Tick(interval); ; tick++ {
			if now := stage.Load().(string); now != last || tick%repeatEvery == 0 {
				last = now
				// A client that has gone cancels the call.
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(tick), Message: text.Line(now)})
			}
			select {
			case <-ticks:
			case <-done:
				return
			}
		}
	})
	return func(now string) { stage.Store(now) }, func() { close(done); sending.Wait() }
}
