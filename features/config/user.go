package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/pflag"

	"gutcheck/internal/confine"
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
	home, _ := os.UserHomeDir()
	path := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "gutcheck", "settings.toml")
	content, err := text.ReadFile(path)
	if !filepath.IsAbs(path) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	values, err := parse(string(content))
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
