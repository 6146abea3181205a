package selfcheck

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/tools/txtar"

	"gutcheck/internal/store"
	"gutcheck/probe"
)

//go:embed demo.txtar
var demoProject []byte

// Demo plants a small Go project, with two fixes and a new function, and probes that change. Of its three new tests, one is sound.
// The project stays in the returned folder, for the user to try more on.
func Demo(ctx context.Context, options probe.Options) (dir string, report probe.Report, err error) {
	dir = filepath.Join(store.CacheDir(), "demo")
	unlock, err := lock(ctx, dir)
	if err != nil {
		return dir, report, err
	}
	defer unlock()
	base, files := map[string][]byte{}, map[string][]byte{}
	for _, file := range txtar.Parse(demoProject).Files {
		if name, old := strings.CutPrefix(file.Name, "base/"); old {
			base[name] = file.Data
		} else {
			files[name] = file.Data
		}
	}
	if err := plant(ctx, dir, base, files, nil); err != nil {
		return dir, report, err
	}
	options.Dir, options.Since, options.NoCache = dir, "HEAD", true
	if report, err = probe.Run(ctx, options); err == nil && (len(report.Hollow) == 0 || report.Summary.Unpinned == 0) {
		err = fmt.Errorf("the demo missed one of its fake tests, and gave:%s", describe(report))
	}
	return dir, report, err
}
