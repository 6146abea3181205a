package confine

import (
	"cmp"
	"regexp"
	"runtime"
	"strings"

	"gutcheck/internal/text"
	"gutcheck/internal/trial"
)

var (
	deniedLine   = regexp.MustCompile(`(?im)^.*(?:operation not permitted|permission denied|\bEPERM\b|\bEACCES\b|AccessDenied).*$`)
	aboutSocket  = regexp.MustCompile(`(?i)connect|\bdial\b|socket|urlopen`)
	hostAndPort  = regexp.MustCompile(`(?:localhost|\d+\.\d+\.\d+\.\d+|\[[0-9a-f:]+\]):\d+`)
	absolutePath = regexp.MustCompile(`(?:^|[\s'"(=])(/[^\s'":)]+)`)
)

// readRefusals learns from the tests' own words what they were refused, where no supervisor has seen it.
func (j *Jail) readRefusals(messages []string) {
	if runtime.GOOS == "linux" && j.lack == nil {
		return
	}
	for _, message := range messages {
		for _, refusal := range j.rules.refusalsIn(message) {
			j.log.add(refusal)
		}
	}
}

func (r *rules) refusalsIn(message string) []trial.Refusal {
	var refusals []trial.Refusal
	for _, line := range deniedLine.FindAllString(text.Visible(message), -1) { // Maven colours the path
		var path string
		if match := absolutePath.FindStringSubmatch(line); match != nil {
			path = resolve(match[1])
		}
		switch {
		case aboutSocket.MatchString(strings.ReplaceAll(line, path, "")):
			target := strings.Replace(hostAndPort.FindString(line), "127.0.0.1", "localhost", 1)
			refusals = append(refusals, trial.Refusal{Kind: trial.Connect, Target: cmp.Or(target, r.shown(path), "HOST:PORT")})
		case path == "" || !r.mayWrite(path):
			refusals = append(refusals, trial.Refusal{Kind: trial.Write, Target: cmp.Or(r.shown(path), "PATH")})
		}
	}
	return refusals
}
