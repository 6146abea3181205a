//go:build linux && (amd64 || arm64)

package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// world is a scratch machine: a home folder with a repository and a file of the user's, and a probe's folders.
type world struct {
	*testing.T
	Places
	realHome, copy string
	jail           *Jail
}

func newWorld(t *testing.T) *world {
	t.Helper()
	if os.Getenv("GUTCHECK_JAIL") != "" {
		t.Skip("a jail cannot be opened inside another")
	}
	top, err := os.MkdirTemp("", "jail") // t.TempDir is too long for a socket's path
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(top)) })
	top = resolve(top)
	w := &world{T: t, realHome: top + "/user", copy: top + "/work/copy"}
	w.Places = Places{
		Repo: w.realHome + "/repo", Work: top + "/work", Home: top + "/work/home", Temp: top + "/work/tmp", Private: []string{w.copy},
		Cache: top + "/cache", Uses: func(...string) bool { return false },
	}
	for _, folder := range []string{w.Repo, w.Temp, w.copy, w.Cache, w.realHome + "/papers/empty"} {
		require.NoError(t, os.MkdirAll(folder, 0o755))
	}
	require.NoError(t, os.WriteFile(w.realHome+"/papers/thesis", []byte("years of work"), 0o644))
	require.NoError(t, os.Symlink(w.realHome+"/papers", w.copy+"/linked"))
	t.Setenv("HOME", w.realHome)
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "GOCACHE"} {
		t.Setenv(name, "")
	}
	return w
}

func (w *world) open(access Access) *world {
	w.Helper()
	if _, err := landlockVersion(); err != nil && !access.Unconfined {
		w.Skip(err)
	}
	var err error
	w.jail, err = Open(w.Places, access)
	require.NoError(w, err)
	w.Cleanup(w.jail.Close)
	return w
}

func (w *world) run(purpose proc.Purpose, args ...string) (proc.Exit, []trial.Refusal) {
	w.Helper()
	launcher := &proc.Launcher{Jail: w.jail}
	defer launcher.Close()
	refused := w.jail.Watch()
	exit, err := launcher.Run(w.Context(), proc.Command{Args: args, Dir: w.copy, Purpose: purpose, Env: []string{"HOME=" + w.Home, "TMPDIR=" + w.Temp}})
	require.NoError(w, err)
	return exit, refused()
}

// python runs a script, since it can make each system call in a line.
func (w *world) python(script string) (proc.Exit, []trial.Refusal) {
	w.Helper()
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if path, err := exec.LookPath(python); err == nil {
			return w.run(proc.Test, path, "-ISc", "import os; from socket import *\n"+script)
		}
	}
	w.Skip("python3 is not on PATH")
	return proc.Exit{}, nil
}

func (w *world) succeeds(exit proc.Exit, refused []trial.Refusal) {
	w.Helper()
	assert.Zero(w, exit.Code, exit.Output)
	assert.Empty(w, refused)
}

func (w *world) usersFiles() (state []string) {
	require.NoError(w, filepath.Walk(w.realHome, func(path string, info fs.FileInfo, err error) error {
		state = append(state, fmt.Sprint(path, info.Mode(), info.Size(), info.ModTime()))
		return err
	}))
	return state
}

// onEachKernel uses only what older kernels offer: Ubuntu 22.04 has version 1 of Landlock, Debian 12 has 2, Ubuntu 24.04 has 4.
func onEachKernel(t *testing.T, test func(t *testing.T)) {
	actual := landlockVersion
	defer func() { landlockVersion = actual }()
	newest, err := actual()
	if err != nil {
		t.Skip(err)
	}
	for _, version := range slices.Compact([]int{1, min(2, newest), min(4, newest), newest}) {
		landlockVersion = func() (int, error) { return version, nil }
		t.Run(fmt.Sprint("landlock ", version), test)
	}
}

func writeTo(target string) []trial.Refusal {
	return []trial.Refusal{{Kind: trial.Write, Target: target}}
}
func connectTo(target string) []trial.Refusal {
	return []trial.Refusal{{Kind: trial.Connect, Target: target}}
}

func TestEveryKindOfWriteThroughALinkIsRefusedAndNamed(t *testing.T) {
	onEachKernel(t, func(t *testing.T) {
		w := newWorld(t).open(Access{})
		before := w.usersFiles()
		for script, name := range map[string]string{
			`open("linked/thesis", "a")`:                                          "thesis",
			`open("linked/new", "w")`:                                             "new",
			`os.open("linked/thesis", os.O_RDONLY | os.O_TRUNC)`:                  "thesis",
			`os.truncate("linked/thesis", 0)`:                                     "thesis",
			`os.chmod("linked/thesis", 0)`:                                        "thesis",
			`os.fchmod(os.open("linked/thesis", os.O_RDONLY), 0)`:                 "thesis",
			`os.chown("linked/thesis", os.getuid(), -1)`:                          "thesis",
			`os.utime("linked/thesis", (1, 1))`:                                   "thesis",
			`os.setxattr("linked/thesis", "user.a", b"b")`:                        "thesis",
			`os.unlink("thesis", dir_fd=os.open("linked", os.O_RDONLY))`:          "thesis",
			`os.rmdir("linked/../papers/empty")`:                                  "empty",
			`os.mkdir("linked/new")`:                                              "new",
			`os.mkfifo("linked/new")`:                                             "new",
			`os.symlink("x", "linked/new")`:                                       "new",
			`os.rename("linked/thesis", "mine")`:                                  "thesis",
			`open("a", "w"); os.rename("a", "linked/thesis")`:                     "thesis",
			`socket(AF_UNIX).bind("linked/new")`:                                  "new",
			`open("/proc/self/fd/%d" % os.open("linked/thesis", os.O_PATH), "w")`: "thesis",
		} {
			exit, refused := w.python(script)
			assert.Contains(t, exit.Output, "PermissionError", script)
			assert.Equal(t, writeTo("~/papers/"+name), refused, script)
		}
		exit, refused := w.python(fmt.Sprintf(`os.open("linked/thesis", os.O_WRONLY | %d)`, hitFlags))
		assert.Contains(t, exit.Output, "PermissionError")
		assert.Empty(t, refused, "a guard's append goes straight to Landlock")
		exit, _ = w.python(`os.link("linked/thesis", "mine"); open("mine", "w")`)
		assert.Contains(t, exit.Output, "cross-device")
		assert.Equal(t, before, w.usersFiles())
	})
}

func TestOrdinaryWorkIsNotRefused(t *testing.T) {
	onEachKernel(t, func(t *testing.T) {
		w := newWorld(t).open(Access{})
		w.succeeds(w.run(proc.Test, "sh", "-ec", `cat linked/thesis >a; chmod 600 a; mkdir -p ~/.app/x "$PWD/linked/empty"; rm -f linked/absent
			echo >/dev/null; echo >/dev/stderr; rm linked; rm -r "$TMPDIR"; mkdir "$TMPDIR"; touch "$TMPDIR/b"`))
		w.succeeds(w.python(`os.rename("a", os.environ["TMPDIR"] + "/a"); os.link(os.environ["TMPDIR"] + "/a", "a"); os.openpty()
import multiprocessing, tempfile; multiprocessing.Lock(); tempfile.TemporaryFile()`))
		assert.DirExists(t, w.Home+"/.app/x")
		assert.FileExists(t, w.realHome+"/papers/thesis")
	})
}

func TestLandlockHoldsWithNoSupervisor(t *testing.T) {
	w := newWorld(t).open(Access{})
	before := w.usersFiles()
	exit, _ := w.run(proc.BuildWithDaemon, "sh", "-c", "touch mine; rm -r linked/; echo >linked/thesis")
	assert.Contains(t, exit.Output, "Permission denied")
	assert.FileExists(t, w.copy+"/mine")
	assert.Equal(t, before, w.usersFiles())
}

func TestAllowWriteOpensOnlyWhatItNames(t *testing.T) {
	w := newWorld(t).open(Access{Write: []string{"~/papers/out", "logs/today"}})
	w.succeeds(w.run(proc.Test, "sh", "-ec", "mkdir linked/out; rmdir linked/out; mkdir linked/out; touch linked/out/a"))
	assert.FileExists(t, w.realHome+"/papers/out/a")
	_, refused := w.run(proc.Test, "rm", "linked/thesis")
	assert.Equal(t, writeTo("~/papers/thesis"), refused)
	_, refused = w.run(proc.Test, "touch", w.Repo+"/outer")
	assert.Equal(t, writeTo("./outer"), refused)
	w.succeeds(w.run(proc.Test, "mkdir", "-p", w.Repo+"/logs/today"))
}

func TestACacheIsOnlyForItsToolAndForBuilds(t *testing.T) {
	w := newWorld(t)
	w.Uses = func(names ...string) bool { return slices.Contains(names, "go.mod") }
	for _, name := range []string{"GOPATH", "GOMODCACHE", "GOENV"} {
		t.Setenv(name, "")
	}
	w.open(Access{})
	entry := w.realHome + "/.cache/go-build/entry"
	w.succeeds(w.run(proc.Build, "touch", entry))
	_, refused := w.run(proc.Test, "rm", entry)
	assert.Equal(t, writeTo("~/.cache/go-build/entry"), refused)
	w.succeeds(w.run(proc.Test, "sh", "-c", `cp /bin/sh go && ./go -c 'echo built >"$0"' "$0"`, entry))

	w.jail.SetRebuilt(true)
	_, refused = w.run(proc.Build, "rm", entry)
	assert.Equal(t, writeTo("~/.cache/go-build/entry"), refused)
	assert.FileExists(t, entry)
}

func TestTheSharedMemoryOfOthersIsKept(t *testing.T) {
	others, err := os.CreateTemp(sharedMemory, "gutcheck-test")
	if err != nil {
		t.Skip(err)
	}
	defer func() { _, _ = others.Close(), os.Remove(others.Name()) }()
	_, refused := newWorld(t).open(Access{}).run(proc.Test, "rm", others.Name())
	assert.Equal(t, writeTo(others.Name()), refused)
}

func (w *world) listen(network, address string) net.Addr {
	w.Helper()
	if strings.HasPrefix(network, "udp") {
		server, err := new(net.ListenConfig).ListenPacket(w.Context(), network, address)
		require.NoError(w, err)
		w.Cleanup(func() { _ = server.Close() })
		return server.LocalAddr()
	}
	server, err := new(net.ListenConfig).Listen(w.Context(), network, address)
	require.NoError(w, err)
	w.Cleanup(func() { _ = server.Close() })
	return server.Addr()
}

func TestOtherServersAreRefusedUntilAllowed(t *testing.T) {
	w := newWorld(t)
	tcp, udp := w.listen("tcp", "127.0.0.1:0").(*net.TCPAddr).Port, w.listen("udp", "127.0.0.1:0").(*net.UDPAddr).Port
	abstract := fmt.Sprint("@gutcheck-test-", tcp)
	w.listen("unix", w.realHome+"/papers/socket")
	w.listen("unix", abstract)
	attempts := map[string]string{
		fmt.Sprintf(`create_connection(("127.0.0.1", %d))`, tcp):                              fmt.Sprint("localhost:", tcp),
		fmt.Sprintf(`socket().connect(("0.0.0.0", %d))`, tcp):                                 fmt.Sprint("localhost:", tcp),
		fmt.Sprintf(`socket(AF_INET6).connect(("::ffff:127.0.0.1", %d))`, tcp):                fmt.Sprint("localhost:", tcp),
		fmt.Sprintf(`socket(type=SOCK_DGRAM).sendto(b"x", ("127.0.0.1", %d))`, udp):           fmt.Sprint("localhost:", udp),
		fmt.Sprintf(`socket(type=SOCK_DGRAM).sendmsg([b"x"], [], 0, ("127.0.0.1", %d))`, udp): fmt.Sprint("localhost:", udp),
		`socket(AF_UNIX).connect("linked/socket")`:                                            "~/papers/socket",
		fmt.Sprintf(`socket(AF_UNIX).connect("\0%s")`, abstract[1:]):                          abstract,
		// A test that finds the port taken has not started that server.
		fmt.Sprintf("try: socket().bind(('127.0.0.1', %d))\nexcept OSError: socket().connect(('127.0.0.1', %[1]d))", tcp): fmt.Sprint("localhost:", tcp),
	}
	w.open(Access{})
	var targets []string
	for script, target := range attempts {
		exit, refused := w.python(script)
		assert.Contains(t, exit.Output, "PermissionError", script)
		assert.Equal(t, connectTo(target), refused, script)
		targets = append(targets, target)
	}
	w.jail.Close()
	w.open(Access{Connect: targets})
	for script := range attempts {
		w.succeeds(w.python(script))
	}
}

func TestServersThatTheTestsStartAreReached(t *testing.T) {
	w := newWorld(t).open(Access{})
	w.succeeds(w.python(`
for family, address in (AF_INET, ("127.0.0.1", 0)), (AF_UNIX, "socket"), (AF_UNIX, "\0gutcheck-test-%d" % os.getpid()):
    server = socket(family); server.bind(address); server.listen()
    for _ in range(2): socket(family).connect(server.getsockname())
server = socket(type=SOCK_DGRAM); server.bind(("127.0.0.1", 0))
socket(type=SOCK_DGRAM).sendto(b"x", server.getsockname()); assert server.recv(1) == b"x"
closed = socket(); closed.bind(("127.0.0.1", 0))
assert socket().connect_ex(closed.getsockname()) == 111`))
}

func TestADaemonIsOursAndIsBuriedWhenItEnds(t *testing.T) {
	w := newWorld(t).open(Access{})
	w.succeeds(w.python(fmt.Sprintf(`import time
read, write = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        server = create_server(("127.0.0.1", 0))
        os.write(write, b"%%d %%d" %% (os.getpid(), server.getsockname()[1]))
        server.accept()
    os._exit(0)
os.wait()
pid, port = map(int, os.read(read, 99).split())
assert "PPid:\t%d\n" in open("/proc/%%d/status" %% pid).read()
create_connection(("127.0.0.1", port))
for _ in range(3000):
    if not os.path.exists("/proc/%%d" %% pid): os._exit(0)
    time.sleep(.01)
assert False, "it stays a zombie"`, os.Getpid())))
}

func TestALookupIsNamedByItsHostAndNotSent(t *testing.T) {
	server, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.77.0.1:53")
	if err != nil {
		t.Skip("cannot stand in for a name server: ", err)
	}
	defer server.Close()
	const question = `s = socket(type=SOCK_DGRAM); to = ("127.77.0.1", 53); q = bytes(5) + b"\1" + bytes(6) + b"\2db\7example\0\0\1\0\1"; `
	w := newWorld(t).open(Access{})
	exit, refused := w.python(question + `s.connect(to); s.setblocking(True); s.send(q); assert s.recv(99)[3] & 15 == 3`)
	assert.Zero(t, exit.Code, exit.Output)
	assert.Equal(t, connectTo("db.example"), refused)
	_, refused = w.python(question + `s.sendto(q, to)`)
	assert.Equal(t, connectTo("db.example"), refused)

	w.jail.Close()
	w.open(Access{Connect: []string{"db.example:5432"}})
	w.succeeds(w.python(question + `s.sendto(b"allowed", to)`))
	first := make([]byte, 99)
	n, _, err := server.ReadFrom(first)
	require.NoError(t, err)
	assert.Equal(t, "allowed", string(first[:n]))
}

func TestSignalsStayInside(t *testing.T) {
	if version, _ := landlockVersion(); version < canScope {
		t.Skip("this kernel cannot scope signals")
	}
	bystander := exec.CommandContext(t.Context(), "sleep", "100")
	require.NoError(t, bystander.Start())
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()
	exit, _ := newWorld(t).open(Access{}).python(fmt.Sprintf("os.kill(%d, 0)", bystander.Process.Pid))
	assert.Contains(t, exit.Output, "PermissionError")
}

func TestASystemThatCannotConfineNeedsConsent(t *testing.T) {
	defer func(actual func() (int, error)) { landlockVersion = actual }(landlockVersion)
	landlockVersion = func() (int, error) { return 0, os.ErrInvalid }
	w := newWorld(t)
	_, err := Open(w.Places, Access{})
	require.ErrorIs(t, err, os.ErrInvalid)
	assert.ErrorContains(t, err, "--unconfined")
	w.open(Access{Unconfined: true})
	w.succeeds(w.run(proc.Test, "touch", "linked/new"))
}

func TestThePlantedAttemptsExposeAJailThatDoesNotHold(t *testing.T) {
	w := newWorld(t).open(Access{})
	w.jail.Close()
	w.jail.cells[proc.Test] = openDoor{}
	require.EqualError(t, w.jail.prove(), "a planted write outside the copy went through")
	w.jail.rules.allowed = []string{filepath.Dir(w.Work)}
	require.EqualError(t, w.jail.prove(), "a planted connection went through")
}

func TestTheKeyChangesWhenADaemonWouldNoLongerFit(t *testing.T) {
	w := newWorld(t)
	first := w.open(Access{}).jail.Key()
	assert.Equal(t, first, w.open(Access{}).jail.Key())
	assert.NotEqual(t, first, w.open(Access{Write: []string{"~/papers"}}).jail.Key())
	require.NoError(t, errors.Join(os.RemoveAll(w.Cache), os.Mkdir(w.Cache, 0o700)))
	assert.NotEqual(t, first, w.open(Access{}).jail.Key())
}
