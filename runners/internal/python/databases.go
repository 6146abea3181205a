package python

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// databaseLedger is the file in which the shim lists the databases that it makes on a server.
func databaseLedger(workspace trial.Workspace, dir string) string {
	return filepath.Join(workspace.Cache, fmt.Sprintf("databases-%.4x", sha256.Sum256([]byte(dir))))
}

// dropDatabases drops those of this session, and any that a killed probe left. What it cannot drop stays listed.
func (s *session) dropDatabases() {
	if info, err := os.Stat(databaseLedger(s.workspace, s.dir)); err != nil || info.Size() == 0 {
		return
	}
	const limit = 20 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	s.command.Env = append(s.command.Env, "GUTCHECK_SESSION="+s.workspace.State) // so that a new server makes no database
	_, _ = s.doWarm(ctx, job{Job: host.Job{Folder: s.workspace.State}, Sweep: true})
}
