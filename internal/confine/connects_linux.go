//go:build linux && (amd64 || arm64)

package confine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"gutcheck/internal/trial"
)

var (
	// accountServices only say who a user is, which some systems ask them on every start of a program.
	accountServices = []string{"/run/systemd/userdb", "/var/lib/sss/pipes/nss"}
	// nameServices look up hosts. The C library goes on to the files and the name servers without them.
	nameServices = regexp.MustCompile(`^(/var)?/run/(nscd|systemd/resolve|avahi-daemon)/`)
	logServices  = regexp.MustCompile(`^(/dev/log$|/run/systemd/journal/)`)
	// routeCheck is how Chromium asks whether IPv6 has a route. No test needs that, so it is denied and not named.
	routeCheck = netip.MustParseAddrPort("[2001:4860:4860::8888]:443")
)

func (s *supervisor) judgeSocketCall(asked *request) verdict {
	if asked.number == unix.SYS_LISTEN {
		s.sockets.note(asked)
		return proceed
	}
	addresses, err := asked.addresses()
	switch {
	case asked.number == unix.SYS_BIND:
		return s.judgeBind(asked, slices.Concat(addresses...))
	case s.builds:
		return proceed
	case errors.Is(err, errHidden):
		return s.refuse(asked, trial.Connect, "HOST:PORT")
	case err != nil:
		return endWith(err)
	case len(addresses) > 0 && s.fetches(asked):
		return proceed
	}
	for _, address := range addresses {
		if judged := s.judgeAddress(asked, address); judged != proceed {
			return judged
		}
	}
	return proceed
}

// fetches reports whether the caller is a build tool that may still download what the tests depend on.
func (s *supervisor) fetches(asked *request) bool {
	return !s.mutated() && slices.ContainsFunc([]*tool{goTool, cargoTool, uvTool, mavenTool, gradleTool}, asked.isTool)
}

// addresses returns each socket address that the call names.
func (r *request) addresses() ([][]byte, error) {
	type span struct{ start, size uint64 }
	var spans []span
	switch r.number {
	case unix.SYS_BIND, unix.SYS_CONNECT:
		spans = []span{{r.args[1], r.args[2]}}
	case unix.SYS_SENDTO:
		spans = []span{{r.args[4], r.args[5]}}
	default:
		const mostMessages, stride = 1024, unix.SizeofMsghdr + 8
		count := 1
		if r.number == unix.SYS_SENDMMSG {
			count = int(min(uint32(r.args[2]), mostMessages))
		}
		headers, err := r.read(r.args[1], count*stride)
		if err != nil {
			return nil, err
		}
		for header := range slices.Chunk(headers, stride) {
			if len(header) >= unix.SizeofMsghdr {
				spans = append(spans, span{binary.LittleEndian.Uint64(header), binary.LittleEndian.Uint64(header[8:])})
			}
		}
	}
	var addresses [][]byte
	for _, s := range spans {
		if size := min(uint32(s.size), unix.SizeofSockaddrAny); s.start != 0 && size >= 2 {
			address, err := r.read(s.start, int(size))
			if err != nil {
				return nil, err
			}
			addresses = append(addresses, address)
		}
	}
	return addresses, nil
}

func family(address []byte) uint16 {
	if len(address) < 2 {
		return unix.AF_UNSPEC
	}
	return binary.LittleEndian.Uint16(address)
}

// unixSocket returns the path of a Unix socket, or @ and the name of an abstract one.
func (r *request) unixSocket(address []byte, follow bool) (string, error) {
	path, _, _ := bytes.Cut(address[2:], []byte{0})
	if len(path) == 0 {
		return strings.ReplaceAll(string(address[2:]), "\x00", "@"), nil
	}
	return r.locate(r.proc("/cwd"), string(path), follow)
}

func (s *supervisor) judgeBind(asked *request, address []byte) verdict {
	s.sockets.note(asked)
	if family(address) != unix.AF_UNIX {
		return proceed
	}
	path, err := asked.unixSocket(address, false)
	switch {
	case err != nil:
		return endWith(err)
	case !strings.HasPrefix(path, "/") || exists(path):
		return proceed
	case !s.writable(asked, path):
		return s.refuseWrite(asked, path, makes, 0)
	}
	s.sockets.paths[path] = true
	return proceed
}

func (s *supervisor) judgeAddress(asked *request, address []byte) verdict {
	const portEnd, ipv4End, ipv6Start, ipv6End = 4, 8, 8, 24
	var host netip.Addr
	switch kind := family(address); {
	case kind == unix.AF_UNIX:
		return s.judgeUnixSocket(asked, address)
	case kind == unix.AF_UNSPEC, kind == unix.AF_NETLINK: // the end of a connection, and the kernel
		return proceed
	case kind == unix.AF_INET && len(address) >= ipv4End:
		host = netip.AddrFrom4([4]byte(address[portEnd:]))
	case kind == unix.AF_INET6 && len(address) >= ipv6End:
		host = netip.AddrFrom16([16]byte(address[ipv6Start:])).Unmap()
	default:
		return endWith(unix.EAFNOSUPPORT)
	}
	server := netip.AddrPortFrom(host, binary.BigEndian.Uint16(address[2:]))
	if server == routeCheck {
		return endWith(unix.ENETUNREACH)
	}
	return s.judgeServer(asked, server)
}

func (s *supervisor) judgeUnixSocket(asked *request, address []byte) verdict {
	path, err := asked.unixSocket(address, true)
	isFile := strings.HasPrefix(path, "/")
	switch {
	case err != nil:
		return endWith(err)
	case isFile && (!exists(path) || inAny(path, s.rules.own) || s.sockets.paths[path] || s.made[path] || inAny(path, accountServices)),
		!isFile && !s.sockets.isForeignAbstract(path),
		slices.ContainsFunc(s.rules.servers, func(allowed server) bool { return within(path, allowed.socket) }),
		nameServices.MatchString(path) && s.mayLookUp():
		return proceed
	case nameServices.MatchString(path), logServices.MatchString(path):
		return endWith(unix.ECONNREFUSED)
	}
	return s.refuse(asked, trial.Connect, s.rules.shown(path))
}

func (s *supervisor) judgeServer(asked *request, to netip.AddrPort) verdict {
	if to.Addr() == netip.IPv4Unspecified() {
		to = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), to.Port())
	} else if to.Addr() == netip.IPv6Unspecified() {
		to = netip.AddrPortFrom(netip.IPv6Loopback(), to.Port())
	}
	protocol, owner := asked.protocol(), foreign
	if s.sockets.isLocal(to.Addr()) {
		owner = s.sockets.owner(protocol, to)
	}
	switch {
	case owner == own, s.names.allows(s.rules.servers, to), to.Port() == namePort && s.mayLookUp():
		return proceed
	case protocol == "udp" && to.Addr().IsLoopback() && to.Port() != namePort && asked.isTool(gradleTool):
		return proceed // this is how it asks another Gradle for a lock on their cache
	case to.Port() == namePort && protocol == "udp":
		return s.refuseLookup(asked, to)
	case owner == nobody && protocol == "udp":
		return proceed
	case owner == nobody:
		// The kernel would say the same, unless its firewall sends the port on to a container.
		return endWith(unix.ECONNREFUSED)
	case to.Addr() == netip.IPv6Loopback() || to.Addr().String() == "127.0.0.1":
		return s.refuse(asked, trial.Connect, "localhost:"+strconv.Itoa(int(to.Port())))
	}
	return s.refuse(asked, trial.Connect, to.String())
}

// protocol is "udp", or "tcp" for any other socket.
func (r *request) protocol() string {
	name := make([]byte, 32)
	if _, err := unix.Getxattr(r.descriptor(0), "system.sockprotoname", name); err == nil && bytes.HasPrefix(name, []byte("UDP")) {
		return "udp"
	}
	return "tcp"
}

// replaceSocket puts a descriptor of ours in place of the caller's socket.
func (s *supervisor) replaceSocket(asked *request, ours int) error {
	replacement := struct {
		id                            uint64
		flags, source, target, onExec uint32
	}{asked.id, unix.SECCOMP_ADDFD_FLAG_SETFD, uint32(ours), uint32(asked.args[0]), unix.O_CLOEXEC}
	return s.control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&replacement))
}
