package confine

import (
	"errors"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// server is one entry of allow-connect: a host with a port, or 0 for any; or else the path of a Unix socket.
type server struct {
	host   string
	port   uint16
	socket string
}

var hostName = regexp.MustCompile(`^[\w.-]+$`)

func (r *rules) parseServer(name string) (server, error) {
	switch {
	case strings.Contains(name, "://"):
		return server{}, errors.New("is a URL")
	case strings.HasPrefix(name, "@"): // Linux's abstract sockets
		return server{socket: name}, nil
	case strings.Contains(name, "/"):
		return server{socket: r.absolute(name)}, nil
	}
	parsed := server{host: name}
	if host, port, err := net.SplitHostPort(name); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return server{}, errors.New("has no port from 1 to 65535")
		}
		parsed = server{host: host, port: uint16(number)}
	}
	if _, err := netip.ParseAddr(parsed.host); err != nil && (!hostName.MatchString(parsed.host) || strings.Trim(parsed.host, "0123456789") == "") {
		return server{}, errors.New("names no host")
	}
	parsed.host = strings.ToLower(parsed.host)
	return parsed, nil
}

// needsLookup reports whether the tests must ask a name server to find the host.
func (s server) needsLookup() bool {
	_, err := netip.ParseAddr(s.host)
	return err != nil && s.host != "" && s.host != "localhost"
}
