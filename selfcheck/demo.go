package selfcheck

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"gutcheck/internal/store"
	"gutcheck/probe"
)

//go:embed demo
var demoProjects embed.FS

// demo is the planted project in one language. It needs one of the programs, and nothing installed beside it.
type demo struct {
	language, runner    string
	programs, manifests []string
}

var demos = []demo{
	{"javascript", "node", []string{"node"}, []string{"package.json"}},
	{"python", "unittest", []string{"python3", "python"}, []string{"pyproject.toml", "requirements.txt", "setup.py"}},
	{"go", "go", []string{"go"}, []string{"go.mod"}},
}

// chooseDemo prefers the language of the project in the current folder, among those that can run here.
func chooseDemo() (demo, error) {
	isOnPath := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	possible := slices.DeleteFunc(slices.Clone(demos), func(d demo) bool { return !slices.ContainsFunc(d.programs, isOnPath) })
	if len(possible) == 0 {
		return demo{}, errors.New("the demo needs Node.js, Python or Go on PATH: install one, or run gutcheck in a project of your own")
	}
	return possible[max(0, slices.IndexFunc(possible, func(d demo) bool { return slices.ContainsFunc(d.manifests, exists) }))], nil
}

// Demo plants a small project, with two fixes and a new function, and probes that change. Of its three new tests, one is sound.
// The project stays in the returned folder, for the user to try more on.
func Demo(ctx context.Context, options probe.Options) (dir string, report probe.Report, err error) {
	chosen, err := chooseDemo()
	if err != nil {
		return "", report, err
	}
	dir = filepath.Join(store.CacheDir(), "demo")
	unlock, err := lock(ctx, dir)
	if err != nil {
		return dir, report, err
	}
	defer unlock()
	base, files := map[string][]byte{}, map[string][]byte{}
	project, _ := demoProjects.ReadFile("demo/" + chosen.language + ".txtar") // it is embedded
	for _, file := range txtar.Parse(project).Files {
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
	options.Runner, options.Unconfined = chosen.runner, true // this code can do no harm
	if report, err = probe.Run(ctx, options); err == nil && (len(report.Hollow) == 0 || report.Summary.Unpinned == 0) {
		err = fmt.Errorf("the demo missed one of its fake tests, and gave:%s", describe(report))
	}
	return dir, report, err
}
