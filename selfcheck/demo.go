package selfcheck

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"

	"golang.org/x/tools/txtar"

	"gutcheck/internal/store"
	"gutcheck/probe"
)

//go:embed demo.txtar
var demoProject []byte

// Demo plants a small Go project, whose three tests pass although it has a bug, and probes it.
// The project stays in the returned folder, for the user to try more on.
func Demo(ctx context.Context, options probe.Options) (dir string, report probe.Report, err error) {
	dir = filepath.Join(store.CacheDir(), "demo")
	unlock, err := lock(ctx, dir)
	if err != nil {
		return dir, report, err
	}
	defer unlock()
	files := map[string][]byte{}
	for _, file := range txtar.Parse(demoProject).Files {
		files[file.Name] = file.Data
	}
	if err := plant(ctx, dir, files, nil); err != nil {
		return dir, report, err
	}
	options.Dir, options.NoCache = dir, true
	if report, err = probe.Run(ctx, options); err == nil && len(report.Hollow) == 0 {
		err = fmt.Errorf("the demo missed its planted hollow test, and gave:%s", describe(report))
	}
	return dir, report, err
}
