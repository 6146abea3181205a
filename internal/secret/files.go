package secret

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/joho/godotenv"

	"gutcheck/internal/source"
	"gutcheck/internal/text"
)

const (
	largestFile = 256 << 10
	// mostSettingsFiles bounds the ignored files that are read though their names do not suggest secrets.
	mostSettingsFiles = 200
)

var (
	dotenvFile = regexp.MustCompile(`^(\.env([._-].*|rc)?|.*\.env|\.dev\.vars|\.flaskenv)$`)
	// personalFile holds secrets even where nobody has told git to ignore it.
	personalFile  = regexp.MustCompile(`^\.env(\..*local)?$`)
	keyFile       = regexp.MustCompile(`^(\.(npmrc|netrc|pypirc|pgpass|htpasswd)|id_(rsa|ed25519|ecdsa))$`)
	secretEndings = []string{".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".tfvars"}
	settingsFile  = regexp.MustCompile(`(?i)^\.?[^.]+$|\.(json5?|jsonc|ya?ml|toml|ini|cfg|conf|properties|txt|xml|sh|local|secrets?|token)$|(secret|credential|config|settings|local|keys?\.|env\.).*(py|js|ts|go|rs|java|kts?|gradle)$`)
	outputFolder  = regexp.MustCompile(`(^|/)(dist|build|out|target|vendor|node_modules|site-packages|[^/]*\.egg-info)/`)
	element       = regexp.MustCompile(`<([\w.-]+)>([^<\n]+)</`)
	netrcEntry    = regexp.MustCompile(`\b(password)[ \t]+(\S+)`)
)

// Files returns those of a tree's files that may hold secrets. ignored lists the ones that git does not know of.
func Files(tree *source.Tree, ignored []string) []string {
	return slices.DeleteFunc(candidates(tree, ignored), func(file string) bool {
		return !IsMadeForSecrets(file) && len(fromFile(file, tree.Read(file))) == 0
	})
}

// IsMadeForSecrets goes by a file's name. It is asked of hundreds of thousands, so most never reach a pattern.
func IsMadeForSecrets(file string) bool {
	name := path.Base(file)
	return slices.Contains(secretEndings, path.Ext(name)) ||
		(name[0] == '.' || strings.HasPrefix(name, "id_")) && (dotenvFile.MatchString(name) || keyFile.MatchString(name))
}

func candidates(tree *source.Tree, ignored []string) []string {
	var sure, possible []string
	for _, file := range tree.Paths {
		if strings.Contains(file, ".env") && personalFile.MatchString(path.Base(file)) {
			sure = append(sure, file)
		}
	}
	for _, file := range ignored {
		if IsMadeForSecrets(file) {
			sure = append(sure, file)
		} else if !outputFolder.MatchString(file) && settingsFile.MatchString(path.Base(file)) {
			possible = append(possible, file)
		}
	}
	slices.SortStableFunc(possible, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	return slices.DeleteFunc(append(sure, possible[:min(len(possible), mostSettingsFiles)]...), func(file string) bool {
		info, err := os.Stat(tree.Abs(file))
		return err != nil || !info.Mode().IsRegular() || info.Size() > largestFile
	})
}

// fromFile suspects every value in a file that is made for secrets. In any other it goes by the values' names.
func fromFile(file string, stored []byte) []value {
	content, base := string(text.Decode(stored)), path.Base(file)
	if strings.ContainsRune(content, 0) {
		return nil
	}
	suspect := IsMadeForSecrets(file) || secretName.MatchString(base)
	var values []value
	if dotenvFile.MatchString(base) {
		parsed, _ := godotenv.Unmarshal(content) // the lines are also read one by one, as a program's own parser might
		for name, setting := range parsed {
			values = append(values, secretsIn(name, setting, !publicName.MatchString(name))...)
		}
	}
	isOneWord := len(strings.Fields(content)) == 1
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		pairs := slices.Concat(assignment.FindAllStringSubmatch(line, -1), element.FindAllStringSubmatch(line, -1))
		if base == ".netrc" {
			pairs = netrcEntry.FindAllStringSubmatch(line, -1)
		}
		isBare := !strings.ContainsAny(strings.TrimRight(line, "="), " \t=\"'{}<#")
		switch {
		case base == ".pgpass":
			values = append(values, secretsIn("password", line[strings.LastIndexByte(line, ':')+1:], true)...)
		case isBare && (suspect || isOneWord):
			values = append(values, secretsIn(base, line, true)...)
		default:
			values = append(values, secretsIn("URL", strings.Join(urlInText.FindAllString(line, -1), " "), suspect)...)
			for _, pair := range pairs {
				values = append(values, secretsIn(pair[1], unquote(pair[2]), suspect && !publicName.MatchString(pair[1]))...)
			}
			// A value with no quotes runs to the end of its line.
			if len(pairs) > 0 && strings.HasPrefix(strings.TrimPrefix(line, "export "), pairs[0][0]) && pairs[0][2] == unquote(pairs[0][2]) {
				_, rest, _ := strings.Cut(line, pairs[0][0])
				rest, _, _ = strings.Cut(rest, " #")
				values = append(values, secretsIn(pairs[0][1], pairs[0][2]+rest, false)...)
			}
		}
	}
	return values
}

func unquote(setting string) string {
	if plain, err := strconv.Unquote(setting); err == nil {
		return plain
	}
	if last := len(setting) - 1; last > 0 && setting[0] == setting[last] && strings.ContainsAny(setting[:1], `"'`) {
		return setting[1:last]
	}
	return setting
}
