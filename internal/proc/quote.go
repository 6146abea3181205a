package proc

import (
	"regexp"
	"runtime"
	"strings"
)

var (
	plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	// specialInQuotes is what cmd.exe, PowerShell or Git Bash would read into between double quotes.
	specialInQuotes = regexp.MustCompile("[\"“”„$`%!\r\n]|" + `\\\\|\\$`)
)

// Quote writes words as a POSIX shell command line that gives exactly those words back.
// On Windows it prefers double quotes, the only ones that cmd.exe knows.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
			quoted[i] = word
		case runtime.GOOS == "windows" && !specialInQuotes.MatchString(word):
			quoted[i] = `"` + word + `"`
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
