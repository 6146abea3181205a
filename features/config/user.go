package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/spf13/pflag"

	"gutcheck/internal/confine"
	"gutcheck/internal/store"
	"gutcheck/internal/text"
)

// readUsers reads what only the user may decide, from their variable or else their own settings file.
func (c *Config) readUsers() error {
	if value := os.Getenv(confine.UnconfinedEnv); value != "" {
		var err error
		if c.Options.Unconfined, err = strconv.ParseBool(value); err != nil {
			return fmt.Errorf("%s is %q: set it to 1 or 0", confine.UnconfinedEnv, value)
		}
		return nil
	}
	path := usersFile()
	content, err := text.ReadFile(path)
	if !filepath.IsAbs(path) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	return c.setUsers(path, string(content))
}

func usersFile() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "gutcheck", "settings.toml")
}

var unconfinedValue = regexp.MustCompile(`(?m)^([ \t]*["']?unconfined["']?[ \t]*=[ \t]*)(true|false)`)

// SaveUnconfined writes the user's choice into their own settings file, keeps the rest of it, and returns its path.
func SaveUnconfined(allowed bool) (path string, err error) {
	if path = usersFile(); !filepath.IsAbs(path) {
		return "", errors.New("there is no home folder to save this in: set HOME or XDG_CONFIG_HOME")
	}
	old, err := text.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	content := unconfinedValue.ReplaceAll(old, fmt.Appendf(nil, "${1}%t", allowed))
	if !unconfinedValue.Match(old) {
		content = fmt.Appendf(nil, "%s = %t\n%s", unconfined, allowed, old)
	}
	if err := new(Config).setUsers(path, string(content)); err != nil {
		return "", err
	}
	return path, store.WriteShared(path, content)
}

func (c *Config) setUsers(path, content string) error {
	values, err := parse(content)
	if err == nil {
		own := newTable("", noFlag, c.bindUnconfined)
		own.others = []string{unconfined}
		err = own.set(values)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

const unconfined = "unconfined"

func (c *Config) bindUnconfined(flags *pflag.FlagSet) {
	flags.BoolVar(&c.Options.Unconfined, unconfined, c.Options.Unconfined, "go on where this system cannot confine the tests")
}
