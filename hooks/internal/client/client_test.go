package client

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRead(t *testing.T) {
	t.Setenv("CURSOR_PROJECT_DIR", "/project")
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	t.Setenv("GEMINI_PROJECT_DIR", "")
	here, cancelled := []string{"."}, "cancelled, or ended by an error"
	for name, test := range map[string]struct {
		client          Client
		payload, caller string
		want            Event
	}{
		"compaction": {claude, `{"session_id":"s","cwd":"/a","source":"compact"}`, "claude", Event{Session: "s", Dirs: []string{"/a"}, Resumed: true}},
		"null and odd fields": {codex, `{"session_id":"s","transcript_path":null,"cwd":7,"stop_hook_active":true}`, "codex",
			Event{Session: "s", Dirs: here, Continuing: true}},
		"two byte-order marks": {cursor, "\ufeff\ufeff" + `{"conversation_id":"c","workspace_roots":["/C:/a","file:///b%20c"],"loop_count":1}`, "cursor",
			Event{Session: "c", Dirs: []string{"C:/a", "/b c"}, Continuing: true}},
		"no roots":         {cursor, `{"workspace_roots":[],"status":"aborted"}`, "cursor", Event{Dirs: []string{"/project"}, NoClaim: cancelled}},
		"cursor as claude": {claude, `{"cursor_version":"2","workspace_roots":["/a"]}`, "cursor", Event{Dirs: []string{"/a"}}},
		"copilot as claude": {claude, `{"session_id":"s","timestamp":"2026-01-01T00:00:00Z","stop_reason":"end_turn"}`, "copilot",
			Event{Session: "s", Dirs: here}},
		"older finish": {antigravity, `{"conversationId":"c","terminationReason":"model_stop","executionNum":1}`, "antigravity",
			Event{Session: "c", Dirs: here, Continuing: true}},
		"cancelled": {antigravity, `{"terminationReason":"USER_CANCELED"}`, "antigravity", Event{Dirs: here, NoClaim: cancelled}},
		"no input":  {gemini, ``, "gemini", Event{Dirs: here}},
	} {
		t.Run(name, func(t *testing.T) {
			event, caller, err := test.client.Read(strings.NewReader(test.payload))
			require.NoError(t, err)
			assert.Equal(t, test.want, event)
			assert.Equal(t, test.caller, caller.Name)
		})
	}
}

func TestReadDoesNotWaitForTheEndOfInput(t *testing.T) {
	stdin, client := io.Pipe()
	defer client.Close()
	go func() { _, _ = io.WriteString(client, `{"sessionId":"s"}`) }()
	event, _, err := copilot.Read(stdin)
	require.NoError(t, err)
	assert.Equal(t, "s", event.Session)
}

func TestNoteGoesWhereThePersonSeesIt(t *testing.T) {
	for name, want := range map[string][2]string{
		"claude":      {`{"systemMessage":"n"}`, ""},
		"codex":       {`{"systemMessage":"n"}`, ""},
		"gemini":      {`{"systemMessage":"n"}`, ""},
		"copilot":     {`{"message":"n","type":"progress"}` + "\n{}", ""},
		"cursor":      {`{}`, "n\n"},
		"antigravity": {`{"decision":"allow"}`, "n\n"},
	} {
		c, err := Named(name)
		require.NoError(t, err)
		var stdout, stderr strings.Builder
		c.Write(&stdout, &stderr, false, Reply{Note: "n"})
		assert.Equal(t, want, [2]string{strings.TrimSpace(stdout.String()), stderr.String()}, name)
		assert.False(t, c.Blocks(stdout.String()), name)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("\ufeff" + `{"workspace_roots":[1,null,"%zz"],"cwd":{}}`)
	f.Add("[")
	f.Fuzz(func(t *testing.T, payload string) {
		if event, _, err := claude.Read(strings.NewReader(payload)); err == nil {
			assert.NotEmpty(t, event.Dirs)
		}
	})
}
