package convention

import (
	"regexp"
	"strings"
)

const (
	logger = `(^|[.:#])_*(log|(\w*_)?logger|(?-i:\w*Logger)|logging|console|slog|klog|glog|logrus|zap|timber|tracing)`
	level  = `(trace|debug|info|notice|warn|warning|error|exception|critical|severe|verbose|silly|fine|finer|finest|log|print)`
	// detail is a step of a chained call, such as the With(…) of log.With(…).Info(…).
	detail = `\.(with\w*|at\w+|v|l|s|sugar|bind|child|opt|tag|default)`
)

var (
	loggingCall = regexp.MustCompile(`(?i)` + logger + `(` + detail + `)*\.(` +
		level + `(f|ln|w|s|context|attrs)?|[vdiwe]|is\w*enabled\w*|isLoggable|enabled|` + level + `(\.\w+)*\.(msgf?|send))$` +
		`|^((log|tracing)::)?(trace|debug|info|warn|error|log|event)!$`)
	innerArguments = regexp.MustCompile(`\([^()]*\)`)
)

// IsLogging reports whether a callee, as written, is a logger's way to log or to ask for its level. It takes both: a
// catalog is no logger, and log.append is no level. A macro ends in "!".
func IsLogging(callee string) bool {
	const longest = 500
	if len(callee) > longest {
		return false
	}
	for innerArguments.MatchString(callee) {
		callee = innerArguments.ReplaceAllString(callee, "")
	}
	return loggingCall.MatchString(strings.ReplaceAll(strings.Join(strings.Fields(callee), ""), "?.", "."))
}
