package install

import (
	"fmt"
	"time"

	"github.com/tailscale/hujson"

	"gutcheck/hooks/internal/client"
)

const serverName = "gutcheck"

// serverFile is a client's list of MCP servers, open for editing.
type serverFile struct {
	*document
	client.Servers
	// command starts the server.
	command []string
}

func (f serverFile) validate() error {
	list := f.root.get(f.Section)
	for name, n := range map[string]node{f.Section: list, f.Section + "." + serverName: list.get(serverName)} {
		if !n.absent() && n.object() == nil {
			return fmt.Errorf("%q is not an object", name)
		}
	}
	return nil
}

// add keeps the other keys that a person gave the server, such as its environment.
func (f serverFile) add(time.Duration) {
	server := f.root.ensure(f.Section, &hujson.Object{}).ensure(serverName, &hujson.Object{})
	if f.Type != "" {
		server.set("type", hujson.String(f.Type))
	}
	key, words := "command", f.command
	if !f.OneList {
		server.set("command", hujson.String(words[0]))
		key, words = "args", words[1:]
	}
	array := &hujson.Array{}
	for _, word := range words {
		array.Elements = append(array.Elements, hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.String(word)})
	}
	array.Elements[0].BeforeExtra = nil
	server.set(key, array)
}

func (f serverFile) remove() (empty bool) {
	list := f.root.get(f.Section)
	if list.get(serverName).Value == nil {
		return false
	}
	if list.deleteMember(serverName); len(list.object().Members) == 0 {
		f.root.deleteMember(f.Section)
	}
	return f.value.IsStandard() && len(f.root.object().Members) == 0
}

func (serverFile) installed() (hooks, error) { return hooks{}, nil }
