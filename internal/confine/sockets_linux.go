//go:build linux && (amd64 || arm64)

package confine

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
)

// ownership says who started the server at an address of this machine.
type ownership int

const (
	nobody ownership = iota
	own
	foreign
)

// sockets knows which servers the confined processes started.
type sockets struct {
	// descriptors holds, for each socket that they bound, where in /proc it was open. Its key is "socket:[INODE]".
	descriptors map[string]string
	paths       map[string]bool
	// found remembers which of those sockets had an address, since the kernel's tables are slow to read.
	found map[string]string
	local func() []netip.Addr
}

func newSockets() sockets {
	return sockets{map[string]string{}, map[string]bool{}, map[string]string{}, sync.OnceValue(localAddresses)}
}

func (s sockets) note(asked *request) {
	if socket, err := os.Readlink(asked.descriptor(0)); err == nil {
		s.descriptors[socket] = asked.descriptor(0)
	}
}

func (s sockets) isLocal(host netip.Addr) bool {
	return host.IsLoopback() || slices.Contains(s.local(), host)
}

func localAddresses() []netip.Addr {
	var local []netip.Addr
	addresses, _ := net.InterfaceAddrs() // without them, only loopback is local
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			local = append(local, prefix.Addr())
		}
	}
	return local
}

// owner prefers a socket on the very address to one on every address, and IPv4 to IPv6, as the kernel does.
func (s sockets) owner(protocol string, to netip.AddrPort) ownership {
	key := protocol + to.String()
	if socket, known := s.found[key]; known {
		if open, _ := os.Readlink(s.descriptors[socket]); open == socket {
			return own
		}
	}
	bound := boundTo(protocol, to.Port())
	hosts := []netip.Addr{to.Addr(), netip.IPv6Unspecified()}
	if to.Addr().Is4() {
		hosts = slices.Insert(hosts, 1, netip.IPv4Unspecified())
	}
	for _, host := range hosts {
		if slices.ContainsFunc(bound[host], func(socket string) bool { return s.descriptors[socket] == "" }) {
			return foreign
		}
		if len(bound[host]) > 0 {
			s.found[key] = bound[host][0]
			return own
		}
	}
	return nobody
}

// boundTo lists the sockets that wait on a port, by their address.
func boundTo(protocol string, port uint16) map[netip.Addr][]string {
	const addressField, stateField, inodeField, listening = 1, 3, 9, "0A"
	bound := map[netip.Addr][]string{}
	for _, table := range []string{protocol, protocol + "6"} {
		eachRow(table, func(fields []string) bool {
			if len(fields) <= inodeField || protocol == "tcp" && fields[stateField] != listening {
				return false // listeners come first
			}
			if digits, matches := strings.CutSuffix(fields[addressField], fmt.Sprintf(":%04X", port)); matches {
				raw, _ := hex.DecodeString(digits)
				for word := range slices.Chunk(raw, 4) {
					slices.Reverse(word)
				}
				host, _ := netip.AddrFromSlice(raw)
				bound[host.Unmap()] = append(bound[host.Unmap()], "socket:["+fields[inodeField]+"]")
			}
			return true
		})
	}
	return bound
}

// isForeignAbstract reports whether an abstract Unix socket is there, and is not one of ours.
func (s sockets) isForeignAbstract(name string) bool {
	const inodeField, nameField = 6, 7
	owner := nobody
	eachRow("unix", func(fields []string) bool {
		if len(fields) > nameField && strings.Join(fields[nameField:], " ") == name {
			if owner = foreign; s.descriptors["socket:["+fields[inodeField]+"]"] != "" {
				owner = own
			}
		}
		return owner != own
	})
	return owner == foreign
}

func eachRow(table string, visit func(fields []string) (more bool)) {
	file, err := os.Open("/proc/net/" + table)
	if err != nil {
		return // the kernel lacks that protocol
	}
	defer file.Close()
	rows := bufio.NewScanner(file)
	for more := rows.Scan(); more && rows.Scan(); { // past the heading
		more = visit(strings.Fields(rows.Text()))
	}
}
