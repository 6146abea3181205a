package trial

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheSettingForARandomNameIsItsFolder(t *testing.T) {
	for target, want := range map[string]string{
		"/tmp/restore-config-lYXINy":   "/tmp",
		"/tmp/server-1990570930.sock":  "/tmp",
		"/tmp/fixtures":                "/tmp/fixtures",
		"/tmp/my-Reports":              "/tmp/my-Reports",
		"/home/me/backup-20240101.tar": "/home/me/backup-20240101.tar",
	} {
		assert.Equal(t, `allow-write = ["`+want+`"]`, Refusal{Kind: Write, Target: target}.Setting())
	}
}
