package script

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// nycRequires reads the "require" setting of nyc's JSON configuration.
func (s scope) nycRequires() []string {
	type settings struct{ Require []string }
	var found struct {
		settings
		Nyc settings
	}
	for _, name := range []string{"package.json", ".nycrc.json", ".nycrc"} {
		if content, err := os.ReadFile(filepath.Join(s.Folder, name)); err == nil {
			_ = json.Unmarshal(content, &found) // what nyc could not read adds nothing
		}
	}
	if found.Require != nil {
		return found.Require
	}
	return found.Nyc.Require
}
