package report_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

type object = map[string]any

// browser is one tab of a real Chromium, driven by the DevTools protocol over a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	events   []message
}

type message struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func chromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if _, err := exec.LookPath(name); err == nil && !testing.Short() {
			return name
		}
	}
	fixture.Need(t, "chromium")
	return ""
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	// No name resolves, so neither the browser nor a page can reach a host.
	args := []string{
		chromium(t), "--headless", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(), "--hide-scrollbars", "--disable-gpu",
		"--no-first-run", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
	}
	if os.Getuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root without it
	}
	itsInput, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, itsOutput, err := os.Pipe()
	require.NoError(t, err)
	launcher := &proc.Launcher{}
	process, err := launcher.Start(t.Context(), proc.Command{Args: args, ExtraFiles: []*os.File{itsInput, itsOutput}, Limit: 5 * time.Minute})
	require.NoError(t, err)
	_, _ = itsInput.Close(), itsOutput.Close()
	t.Cleanup(func() {
		process.Stop()
		launcher.Close()
		_, _ = commands.Close(), replies.Close()
	})
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", object{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", object{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.call(domain+".enable", object{}, nil)
	}
	return b
}

func (b *browser) call(method string, params object, result any) {
	b.t.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	encoded, err := json.Marshal(command)
	require.NoError(b.t, err)
	_, err = b.commands.Write(append(encoded, 0))
	require.NoError(b.t, err)
	reply := b.read()
	for reply.ID != b.lastID {
		reply = b.read()
	}
	require.Empty(b.t, string(reply.Error), method)
	if result != nil {
		require.NoError(b.t, json.Unmarshal(reply.Result, result))
	}
}

func (b *browser) read() message {
	b.t.Helper()
	raw, err := b.replies.ReadBytes(0)
	require.NoError(b.t, err, "Chromium ended")
	var m message
	require.NoError(b.t, json.Unmarshal(bytes.TrimSuffix(raw, []byte{0}), &m))
	b.events = append(b.events, m)
	return m
}

// seen returns the parameters of the events of one kind since the page was opened.
func (b *browser) seen(method string) []string {
	var params []string
	for _, event := range b.events {
		if event.Method == method {
			params = append(params, string(event.Params))
		}
	}
	return params
}

func (b *browser) open(html string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "report.html")
	require.NoError(b.t, os.WriteFile(path, []byte(html), 0o644))
	b.events = nil
	b.call("Page.navigate", object{"url": (&url.URL{Scheme: "file", Path: path}).String()}, nil)
	for len(b.seen("Page.loadEventFired")) == 0 {
		b.read()
	}
}

func (b *browser) eval(expression string) any {
	b.t.Helper()
	var answer struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true}, &answer)
	require.Empty(b.t, string(answer.ExceptionDetails), expression)
	return answer.Result.Value
}

// click presses the mouse where an element is, so one that is hidden or covered is missed.
func (b *browser) click(selector string) {
	b.t.Helper()
	box := b.eval("{ const e = document.querySelector(`" + selector + "`); e.scrollIntoView({block: 'center'}); e.getBoundingClientRect().toJSON() }").(object)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{
			"type": kind, "button": "left", "clickCount": 1,
			"x": box["x"].(float64) + box["width"].(float64)/2, "y": box["y"].(float64) + box["height"].(float64)/2,
		}, nil)
	}
}

func (b *browser) emulate(width int, scheme string) {
	b.t.Helper()
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
}

// screenshot saves the whole page in the folder that GUTCHECK_SCREENSHOTS names, if any, for a person to look at.
func (b *browser) screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("GUTCHECK_SCREENSHOTS"); dir != "" {
		var image struct{ Data []byte }
		b.call("Page.captureScreenshot", object{"captureBeyondViewport": true}, &image)
		require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+".png"), image.Data, 0o644))
	}
}
