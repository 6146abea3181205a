//go:build linux && (amd64 || arm64)

package confine

import (
	"context"
	"net"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"gutcheck/internal/trial"
)

const (
	namePort    = 53
	lookupLimit = 3 * time.Second
)

// names holds the addresses that each allowed host has had.
type names struct {
	addresses map[string][]netip.Addr
	asked     map[string]time.Time
}

func (n *names) allows(servers []server, to netip.AddrPort) bool {
	return slices.ContainsFunc(servers, func(s server) bool {
		switch {
		case s.host == "" || s.port != 0 && s.port != to.Port():
			return false
		case s.host == "localhost":
			return to.Addr().IsLoopback()
		}
		return n.leadsTo(s.host, to.Addr())
	})
}

// leadsTo asks again about an address that it does not know, since a host's addresses change.
func (n *names) leadsTo(host string, address netip.Addr) bool {
	if n.asked == nil {
		n.addresses, n.asked = map[string][]netip.Addr{}, map[string]time.Time{}
	}
	if !slices.Contains(n.addresses[host], address) && time.Since(n.asked[host]) > lookupLimit {
		ctx, cancel := context.WithTimeout(context.Background(), lookupLimit)
		defer cancel()
		found, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host) // the connection is then refused, and named
		for _, each := range found {
			n.addresses[host] = append(n.addresses[host], each.Unmap())
		}
		n.asked[host] = time.Now()
	}
	return slices.Contains(n.addresses[host], address)
}

func (s *supervisor) mayLookUp() bool {
	return slices.ContainsFunc(s.rules.servers, server.needsLookup)
}

// refuseLookup names the host that a test wants, and not the name server that it asks. A resolver that connects first
// is given a socket that leads here, so that its question can be read, and is then told that there is no such name.
func (s *supervisor) refuseLookup(asked *request, to netip.AddrPort) verdict {
	if asked.number == unix.SYS_SENDTO {
		question, _ := asked.read(asked.args[1], int(min(asked.args[2], longestQuestion)))
		s.noteLookup(question, to)
		return endWith(unix.EACCES)
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return s.refuse(asked, trial.Connect, to.String())
	}
	ours := os.NewFile(uintptr(pair[0]), "name server")
	defer func() { _ = unix.Close(pair[1]) }()
	if asked.number != unix.SYS_CONNECT || s.replaceSocket(asked, pair[1]) != nil {
		_ = ours.Close()
		return s.refuse(asked, trial.Connect, to.String())
	}
	go func() {
		defer ours.Close()
		message := make([]byte, longestQuestion)
		n, _ := ours.Read(message)
		if n <= headerSize { // c-ares sees that the socket is another, and asks nothing
			s.noteLookup(nil, to)
		}
		for ; n > headerSize; n, _ = ours.Read(message) {
			const isAnswer, noSuchName = 0x80, 0x83
			s.noteLookup(message[:n], to)
			message[2], message[3] = message[2]|isAnswer, noSuchName
			_, _ = ours.Write(message[:n])
		}
	}()
	return endWith(nil)
}

// The sizes in a DNS message.
const (
	headerSize      = 12
	longestQuestion = 512
)

var searchLine = regexp.MustCompile(`(?m)^(?:search|domain)\s+(.*)`)

// noteLookup passes over questions about this machine, which servers ask on starting and do without.
func (s *supervisor) noteLookup(question []byte, to netip.AddrPort) {
	var labels []string
	for rest := question[min(headerSize, len(question)):]; len(rest) > 0 && rest[0] > 0 && int(rest[0]) < len(rest); rest = rest[int(rest[0])+1:] {
		labels = append(labels, string(rest[1:int(rest[0])+1]))
	}
	host := strings.ToLower(strings.Join(labels, "."))
	settings, _ := os.ReadFile("/etc/resolv.conf")
	if match := searchLine.FindSubmatch(settings); match != nil {
		for domain := range strings.FieldsSeq(string(match[1])) {
			host = strings.TrimSuffix(host, "."+domain)
		}
	}
	if !hostName.MatchString(host) {
		host = to.String()
	}
	if machine, _ := os.Hostname(); !strings.EqualFold(host, machine) && host != "localhost" && !strings.HasSuffix(host, ".arpa") {
		s.log.add(trial.Refusal{Kind: trial.Connect, Target: host})
	}
}
