package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	// shortestUnnamed is the length from which a value is a secret though its name does not say so.
	shortestUnnamed = 8
	longestName     = 60
)

// value is a secret, and the variable or file that holds it.
type value struct{ name, text string }

var (
	secretName = regexp.MustCompile(`(?i)secret|token|passw|passphrase|credential|private|api.?key|(^|[^a-z])(key|pass|pw|pwd|pat|pin|auth|authorization|salt|dsn|cookie|signature|sig|webhook)([^a-z]|$)|(?-i:[a-z](Key|Pass|Auth))`)
	// publicName matches the variables that systems, terminals, package managers and CI set to describe themselves.
	publicName = regexp.MustCompile(`^(PWD|OLDPWD|_|USER|USERNAME|LOGNAME|HOSTNAME|SHELL|LANG|LANGUAGE|TZ|EDITOR|VISUAL|PAGER|DISPLAY|PS[1-4]|` +
		`COLORTERM|LS_COLORS|LSCOLORS|GO[A-Z]+|[A-Z_]*(FLAGS|_OPTIONS|OPTS|_VERSION|PATH|_ENV|_TOOLCHAIN|_REF|BRANCH|_SHA|COMMIT)|` +
		`(TERM|LC_|XDG_|BASH_FUNC_|GITHUB_|INPUT_|RUNNER_|CI_|GITLAB_|GIT_|GUTCHECK_|CARGO_PKG_|CONDA_|PYTEST_|npm_|NODE_TEST_).*)$`)
	pathValue = regexp.MustCompile(`^(~|\.{1,2}|[A-Za-z]:)?[/\\]|^[\w.-]+(/[\w.-]+)*\.[a-z]{1,5}$`)
	// encoded tells a key that happens to start with a slash from a path.
	encoded = regexp.MustCompile(`^[A-Za-z0-9+/]{20,}=*$`)
	// plainValue matches words, numbers, versions, hosts and the like: "production", "us-east-1", "127.0.0.1:5432".
	plainValue = regexp.MustCompile(`^(([A-Z]?[a-z]{1,13}\d{0,2}|[A-Z]{1,9}|v?\d{1,8})([-_.:,/ ]+|$)){1,6}$`)
	urlInText  = regexp.MustCompile(`[a-zA-Z][a-zA-Z0-9+.-]*://[^\s"']+`)
	userInfo   = regexp.MustCompile(`^[^/]*//([^:/@]*)(?::(.*))?@`)
	randomPart = regexp.MustCompile(`[\w-]{16,}`)
	// assignment matches NAME=VALUE and NAME: VALUE, with or without quotes, as most formats of settings have them.
	assignment = regexp.MustCompile(`([A-Za-z_][\w.-]*)["']?\]?[ \t]*[=:][ \t]*("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"'{\[;&,][^\s;&,]*)`)
	scheme     = regexp.MustCompile(`^(?i:bearer|basic|token) +(\S+)$`)
)

// placeholders are what people put where no real secret is needed.
var placeholders = []string{
	"password", "postgres", "secret", "changeme", "example", "testing", "default", "localhost", "development", "production",
	"disabled", "enabled", "required", "optional", "undefined", "string", "bearer",
}

func fromEnvironment(environment []string) []value {
	var values []value
	for _, entry := range environment {
		name, text, _ := strings.Cut(entry, "=")
		values = append(values, secretsIn(name, text, !publicName.MatchString(name))...)
	}
	return values
}

// secretsIn returns the secrets in one setting: the value itself, and the parts of it that code may take out.
// Unless it is suspect, only a name or a place in a URL makes a secret.
func secretsIn(name, text string, suspect bool) []value {
	text = strings.TrimSpace(text)
	named := secretName.MatchString(name)
	var texts []string
	addNamed := func(part string) {
		if !isOrdinary(part, true) {
			texts = append(texts, part)
		}
	}
	urls := urlInText.FindAllString(text, -1)
	for _, address := range urls {
		for _, part := range credentials(address, suspect || named) {
			addNamed(part)
			if decoded, err := url.PathUnescape(part); err == nil {
				addNamed(decoded)
			}
		}
	}
	pairs := assignment.FindAllStringSubmatch(urlInText.ReplaceAllStringFunc(text, query), -1)
	for _, pair := range pairs {
		if secretName.MatchString(pair[1]) {
			addNamed(unquote(pair[2]))
		}
	}
	if match := scheme.FindStringSubmatch(text); match != nil {
		addNamed(match[1])
	} else if isCompound := len(urls) > 0 || (len(texts) > 0 && !named); !isCompound && (named || suspect) && !isOrdinary(text, named) {
		texts = append(texts, text)
	}
	values := make([]value, len(texts))
	for i, text := range texts {
		values[i] = value{label(name), text}
	}
	return values
}

func query(address string) string {
	_, after, _ := strings.Cut(strings.ReplaceAll(address, ";", "?"), "?")
	return strings.ReplaceAll(after, "?", "&")
}

// credentials returns a URL's password and, if it is suspect, its long random parts, such as a webhook's key.
func credentials(address string, suspect bool) []string {
	var parts []string
	if match := userInfo.FindStringSubmatch(address); match != nil {
		if parts = append(parts, match[2]); !isOrdinary(match[1], false) {
			parts = append(parts, match[1])
		}
	}
	for _, part := range randomPart.FindAllString(address, -1) {
		if suspect && !isOrdinary(part, false) {
			parts = append(parts, part)
		}
	}
	return parts
}

func isOrdinary(text string, named bool) bool {
	switch {
	case len(text) < shortest || slices.Contains(placeholders, strings.ToLower(text)) || strings.Trim(text, text[:1]) == "":
		return true
	case pathValue.MatchString(text) && !isEncoded(text) && (!named || strings.ContainsAny(text, `/\`)):
		return true
	}
	return !named && (len(text) < shortestUnnamed || isPlain(text))
}

// isPlain is false of what may be a passphrase.
func isPlain(text string) bool {
	const longestPlain = 24
	return len(text) <= longestPlain && plainValue.MatchString(text) && !secretName.MatchString(text)
}

func isEncoded(text string) bool {
	return encoded.MatchString(text) && strings.ContainsAny(text, "0123456789+=") && strings.Count(text, "/")*10 < len(text) &&
		text != strings.ToLower(text)
}

var unsafeInLabel = regexp.MustCompile(`[^\w./-]`)

// label keeps a name from bringing quotes or markup into the text that it is put in.
func label(name string) string {
	name = unsafeInLabel.ReplaceAllString(name, "_")
	return name[max(0, len(name)-longestName):]
}
