"""The sandbox's first process. It runs as a script, with only the standard library.

It imports as little as it can (not even pathlib), because every sandbox waits for it to start.

Its argument is `init` as the first process of a sandbox, which it then locks down, or `host`.
Its standard input is a socket. The host sends marshalled dicts, each after its length: first the
set-up, then orders. The host parses no more of a reply than `REPLY` and the bytes that it counts.
"""

# ruff: noqa: PTH109, PTH123, PTH208

import io
import marshal
import os
import resource
import select
import signal
import socket
import struct
import sys
import time
from contextlib import suppress

LENGTH = struct.Struct("!I")
REPLY = struct.Struct("!BB?fII")
"""Exit code, index in `STOPS`, whether processes remain, seconds charged, and output lengths."""
STOPS = ("", "time", "cancelled", "output", "processes", "memory", "workspace")
MOST_SLOWDOWN = 16
"""A command that others keep from a core gets up to this many times its seconds."""
SCRATCH_FOLDERS = ("/tmp", "/root", "/dev/shm")

_TICK_SECONDS = 0.05
_TICKS_BETWEEN_WALKS = 20
_MAX_ARGUMENT_BYTES = 100_000
_CHUNK_BYTES = 2**16
_DEVICES = ("null", "zero", "full", "random", "urandom", "tty")
_MS_RDONLY, _MS_NOSUID, _MS_NODEV, _MS_NOEXEC, _MS_REMOUNT, _MS_BIND = 1, 2, 4, 8, 32, 4096
_PR_SET_DUMPABLE, _PR_SET_SECCOMP, _SECCOMP_FILTER = 4, 22, 2
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _FORBID = 0x7FFF0000, 0x00050001
# The numbers of prlimit64 in each of a processor's calling conventions.
_PRLIMIT_CALLS = {"x86_64": (302, 0x40000000 | 302, 340), "aarch64": (261, 369), "riscv64": (261,)}
_CAPABILITY_VERSION = 0x20080522


def confine(limits: dict[str, int]) -> None:
    """Do what bubblewrap has no option for, then give up every capability."""
    import ctypes

    libc = ctypes.CDLL(None, use_errno=True)

    def check(result: int, what: str) -> None:
        if result != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), what)

    def remount(path: str, flags: int, options: str = "") -> None:
        kept = os.statvfs(path).f_flag & (_MS_NOSUID | _MS_NODEV | _MS_NOEXEC)
        mask = ctypes.c_ulong(_MS_REMOUNT | kept | flags)
        check(libc.mount(None, path.encode(), None, mask, options.encode()), path)

    for folder in SCRATCH_FOLDERS:
        remount(folder, 0, f"size={limits['scratch']},nr_inodes={limits['files']}")
    # These are the host's own nodes, whose modes its root user could otherwise change from here.
    for device in _DEVICES:
        remount(f"/dev/{device}", _MS_BIND | _MS_RDONLY)
    header, nothing = struct.pack("Ii", _CAPABILITY_VERSION, 0), bytes(24)
    check(libc.capset(header, nothing), "capset")
    # Commands can now neither trace this process nor open its socket.
    check(libc.prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4), "prctl")
    rules = _rules_against_prlimit()
    in_memory = ctypes.create_string_buffer(rules)
    program = struct.pack("HP", len(rules) // 8, ctypes.addressof(in_memory))
    check(libc.prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_FILTER), program), "seccomp")
    _lower(resource.RLIMIT_DATA, limits["process_memory"])
    # A backstop, which the kernel waives for the host's root user. `Census` holds the limit.
    _lower(resource.RLIMIT_NPROC, max(limits["processes"] * 16, 4096))


def _rules_against_prlimit() -> bytes:
    """A seccomp filter that keeps commands from lowering this process's limits.

    The kernel would kill it for one, which would pass for a kill from outside and void the score.
    """
    calls = _PRLIMIT_CALLS.get(os.uname().machine, ())
    steps = [
        (_LOAD, 0, 0, 0),  # the call's number
        *((_JUMP_IF_EQUAL, len(calls) - at, 0, call) for at, call in enumerate(calls)),
        (_RETURN, 0, 0, _ALLOW),
        (_LOAD, 0, 0, 16),  # its first argument
        (_JUMP_IF_EQUAL, 0, 1, os.getpid()),
        (_RETURN, 0, 0, _FORBID),
        (_RETURN, 0, 0, _ALLOW),
    ]
    return b"".join(struct.pack("HBBI", *step) for step in steps)


def _lower(kind: int, limit: int) -> None:
    hard = resource.getrlimit(kind)[1]
    limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
    resource.setrlimit(kind, (limit, limit))


class Census:
    """Holds the limits that count all the processes of a sandbox together."""

    def __init__(self, limits: dict[str, int]) -> None:
        self._limits = limits
        self._ticks = 0
        self._workspace_used = (0, 0)
        self._cpu_ticks = 0
        self.worked: float | None = None
        """The processor seconds between the last two counts, or none if every process slept."""

    def exceeded(self) -> str:
        """Count now, and name the limit that is passed, if one is."""
        pids = [name for name in os.listdir("/proc") if name.isdigit()]
        if len(pids) > self._limits["processes"]:
            return "processes"
        threads = pages = cpu_ticks = 0
        awake = False
        for pid in pids:
            with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
                threads, pages = threads + int(fields[17]), pages + int(fields[21])
                # Ended processes count in their parents, of which this one is the last.
                cpu_ticks += sum(map(int, fields[13 if pid == "1" else 11 : 15]))
                awake |= pid != "1" and fields[0] == b"R"
        new_ticks, self._cpu_ticks = max(cpu_ticks - self._cpu_ticks, 0), cpu_ticks
        self.worked = new_ticks / os.sysconf("SC_CLK_TCK") if awake else None
        if threads > self._limits["processes"]:
            return "processes"
        if pages * resource.getpagesize() > self._limits["memory"]:
            return "memory"
        self._ticks += 1
        return "workspace" if self._ticks % _TICKS_BETWEEN_WALKS == 0 and self._overgrown() else ""

    def _overgrown(self) -> bool:
        size = files = 0
        folders = ["."]
        while folders:
            with suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size += entry.stat(follow_symlinks=False).st_blocks * 512
                    files += 1
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        (last_size, last_files), self._workspace_used = self._workspace_used, (size, files)
        # Only growth is stopped, so that a command can still clean up.
        too_large = size > max(self._limits["workspace"], last_size)
        return too_large or files > max(self._limits["files"], last_files)


class Supervisor:
    """Runs the host's commands one at a time, and holds each to the limits."""

    def __init__(self, host: socket.socket, limits: dict[str, int], census: Census | None) -> None:
        self._host, self._limits, self._census = host, limits, census
        self._folder = os.getcwd()
        self._groups: set[int] = set()
        self._unread: dict[int, int] = {}
        """How much more each open pipe may bring. Pipes outlive a command that leaves a process."""
        self._outputs: dict[int, bytearray] = {}
        self._command: int | None = None
        self._stop = ""
        self._seconds = self._charged = self._last_tick = 0.0
        self._poll = select.poll()

    def serve(self) -> None:
        woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for source in (woken, self._host):
            self._poll.register(source, select.POLLIN)
        while True:
            busy = self._command is not None or self._remaining()
            for ready, _ in self._poll.poll(_TICK_SECONDS * 1000 if busy else None):
                if ready == woken:
                    os.read(woken, _CHUNK_BYTES)
                elif ready == self._host.fileno():
                    self._obey(receive(self._host))
                elif ready in self._unread:
                    self._read(ready)
            self._reap()
            self._watch()

    def kill_all(self) -> None:
        # As the first process of a namespace, -1 names exactly the sandbox's other processes.
        for target in [-1] if self._census else [-group for group in self._groups]:
            _signal(target, signal.SIGKILL)
        while self._census and self._remaining():
            self._reap()
            time.sleep(0.001)

    def _obey(self, order: dict[str, object]) -> None:
        match order:
            case {"command": bytes(command), "env": dict(env), "seconds": float(seconds)}:
                self._start(command, env, seconds)
            case {"cancel": True}:
                self._halt("cancelled")
            case {"clear": True}:
                self.kill_all()
                self._reply(0, b"", b"")

    def _start(self, command: bytes, env: dict[bytes, bytes], seconds: float) -> None:
        (out, out_end), (err, err_end) = os.pipe(), os.pipe()
        self._outputs = {out: bytearray(), err: bytearray()}
        for pipe in self._outputs:
            os.set_blocking(pipe, False)
            self._unread[pipe] = self._limits["output"]
            self._poll.register(pipe, select.POLLIN)
        self._stop, self._seconds, self._charged = "", seconds, 0.0
        self._last_tick = time.monotonic()
        try:
            # By name, because on the host a command can remove the folder itself.
            os.chdir(self._folder)
            self._command = _spawn(command, env, out_end, err_end)
            self._groups.add(self._command)
        except OSError as error:
            self._outputs = {}
            self._reply(126, b"", f"bash could not start: {error.strerror}\n".encode())
        finally:
            os.close(out_end)
            os.close(err_end)

    def _read(self, pipe: int) -> bool:
        try:
            chunk = os.read(pipe, _CHUNK_BYTES)
        except BlockingIOError:
            return False
        if pipe in self._outputs:
            self._outputs[pipe] += chunk[: self._unread[pipe]]
        self._unread[pipe] -= len(chunk)
        if chunk and self._unread[pipe] >= 0:
            return True
        if chunk and pipe in self._outputs:
            self._halt("output")
        del self._unread[pipe]
        self._poll.unregister(pipe)
        os.close(pipe)
        return False

    def _reap(self) -> None:
        code = None
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self._command:
                    code = os.waitstatus_to_exitcode(ended[1])
        if code is not None:
            for pipe in self._outputs:
                while pipe in self._unread and self._read(pipe):
                    pass
            out, err = map(bytes, self._outputs.values())
            self._command, self._outputs = None, {}
            self._reply(code if code >= 0 else 128 - code, out, err)

    def _watch(self) -> None:
        now = time.monotonic()
        if (span := now - self._last_tick) < _TICK_SECONDS:
            return
        self._last_tick = now
        if self._census and (limit := self._census.exceeded()):
            self._halt(limit)
            self.kill_all()
        # A command is charged for work and for sleep, but not for waiting for a core.
        worked = self._census.worked if self._census else None
        self._charged += span if worked is None else min(span, max(worked, span / MOST_SLOWDOWN))
        if self._charged >= self._seconds:
            self._halt("time")

    def _halt(self, reason: str) -> None:
        if self._command is not None:
            self._stop = self._stop or reason
            _signal(-self._command, signal.SIGKILL)

    def _remaining(self) -> bool:
        self._groups = {group for group in self._groups if _signal(-group, 0)}
        return _signal(-1, 0) if self._census else bool(self._groups)

    def _reply(self, code: int, out: bytes, err: bytes) -> None:
        stop, charged = STOPS.index(self._stop), self._charged + time.monotonic() - self._last_tick
        header = REPLY.pack(code, stop, self._remaining(), charged, len(out), len(err))
        self._host.sendall(header + out + err)


def _signal(target: int, number: int) -> bool:
    try:
        os.kill(target, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _spawn(command: bytes, env: dict[bytes, bytes], out: int, err: int) -> int:
    script: io.IOBase
    if len(command) > _MAX_ARGUMENT_BYTES:
        import tempfile

        script = tempfile.TemporaryFile()  # noqa: SIM115
        script.write(command)
        script.seek(0)
        command = b'eval "$(</dev/stdin)" </dev/null'
    else:
        script = open(os.devnull, "rb", buffering=0)  # noqa: SIM115
    with script:
        streams = enumerate((script.fileno(), out, err))
        return os.posix_spawn(
            "/bin/bash",
            [b"bash", b"-c", command],
            env,
            file_actions=[(os.POSIX_SPAWN_DUP2, source, number) for number, source in streams],
            setsid=True,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )


def receive(host: socket.socket) -> dict[str, object]:
    """The host's next message. Exits once the host has gone."""

    def exactly(count: int) -> bytes:
        received = bytearray()
        while len(received) < count:
            if not (chunk := host.recv(count - len(received))):
                raise SystemExit(0)
            received += chunk
        return bytes(received)

    return dict(marshal.loads(exactly(*LENGTH.unpack(exactly(LENGTH.size)))))


def main() -> None:
    # The kernel keeps from a namespace's first process every signal that it has no handler for.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    host = socket.socket(fileno=0)
    match receive(host):
        case {"limits": dict(limits), "addresses": list(addresses)}:
            listeners = [socket.create_server(address) for address in addresses]
        case _:
            sys.exit("The first message is not a set-up.")
    census = None
    if sys.argv[1:] != ["host"]:
        if os.getpid() != 1:
            sys.exit("The supervisor is not the first process of a sandbox.")
        confine(limits)
        census = Census(limits)
    _lower(resource.RLIMIT_FSIZE, limits["file_size"])
    _lower(resource.RLIMIT_CORE, 0)
    os.umask(0o022)
    socket.send_fds(host, [b"+"], [listener.fileno() for listener in listeners])
    for listener in listeners:
        listener.close()
    supervisor = Supervisor(host, limits, census)
    try:
        supervisor.serve()
    finally:
        if census is None:  # A sandbox's processes end with its first one.
            supervisor.kill_all()


if __name__ == "__main__":
    main()
