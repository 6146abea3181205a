//go:build unix

package confine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// profile is a policy for macOS's Seatbelt, in which the last rule that matches wins.
// Paths are passed as parameters, so none is ever read as a rule.
type profile struct{ rules, paths []string }

const baseProfile = `(version 1)
(allow default)
(deny file-write* appleevent-send lsopen signal)
(allow signal (target same-sandbox))
(allow file-write* (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper")
  (regex #"^/dev/(tty|ttys[0-9]+|fd/[0-9]+)$")
  (regex #"^/private/var/folders/[^/]+/[^/]+/T/(xcrun_db|\.java_pid|\.attach_pid)"))`

func (p *profile) add(format string, values ...any) {
	p.rules = append(p.rules, fmt.Sprintf(format, values...))
}

func (p *profile) below(path string) string {
	p.paths = append(p.paths, path)
	return fmt.Sprintf(`(subpath (param "P%d"))`, len(p.paths)-1)
}

// args are those of sandbox-exec.
func (p *profile) args() []string {
	args := []string{"-p", strings.Join(p.rules, "\n")}
	for i, path := range p.paths {
		args = append(args, fmt.Sprintf("-DP%d=%s", i, path))
	}
	return args
}

func (r *rules) writeProfile() *profile {
	p := &profile{rules: []string{baseProfile}}
	for _, path := range slices.Concat(r.own, r.allowed) {
		p.add("(allow file-write* %s)", p.below(path))
	}
	return p
}

func (r *rules) buildProfile() *profile {
	p := r.writeProfile()
	for _, cache := range r.caches {
		p.add("(allow file-write* %s)", p.below(cache.path))
	}
	return p
}

// testProfile opens the loopback ports that are not busy yet, since Seatbelt cannot tell who started a server.
// It knows no host but localhost either, so another host is allowed by its port alone.
func (r *rules) testProfile(busy []int) *profile {
	p := r.writeProfile()
	p.add(`(deny network-outbound)`)
	p.add(`(allow network-outbound (remote ip "localhost:*") (remote unix-socket (path-regex #"/T/\.java_pid[0-9]+$")))`)
	for _, port := range busy {
		p.add(`(deny network-outbound (remote ip "localhost:%d"))`, port)
	}
	for _, path := range r.own {
		p.add("(allow network-outbound (remote unix-socket %s))", p.below(path))
	}
	for _, s := range r.servers {
		host, port := "*", "*"
		if slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, s.host) {
			host = "localhost"
		}
		if s.port != 0 {
			port = strconv.Itoa(int(s.port))
		}
		if s.socket != "" {
			p.add("(allow network-outbound (remote unix-socket %s))", p.below(s.socket))
		} else {
			p.add(`(allow network-outbound (remote ip "%s:%s"))`, host, port)
		}
	}
	if slices.ContainsFunc(r.servers, server.needsLookup) {
		p.add("(allow network-outbound (remote unix-socket %s))", p.below("/private/var/run/mDNSResponder"))
	}
	return p
}

var serverLine = regexp.MustCompile(`(?m)^(?:tcp|udp)\d+\s+\d+\s+\d+\s+\S+\.(\d+)\s+\*\.\*`)

// busyPorts reads the ports of the servers in the output of macOS's netstat -an.
func busyPorts(sockets string) []int {
	var ports []int
	for _, match := range serverLine.FindAllStringSubmatch(sockets, -1) {
		port, _ := strconv.Atoi(match[1])
		ports = append(ports, port)
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}
