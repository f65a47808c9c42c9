"""A child process that is watched, and stopped when it passes its caps.

Limits of the operating system would not do: macOS ignores those on memory, Windows has others,
and Linux counts address space that is never used. So a thread looks at the child 50 times a second.
This module is loaded before every command, and imports nothing heavy.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from time import monotonic, sleep
from typing import IO, Any, NoReturn

from certlang.runtime.budget import DEFAULT_MEMORY, DEFAULT_SECONDS, hard_caps
from certlang.runtime.caps import Caps, send, watcher
from certlang.runtime.errors import Undecided

ON_LINUX = sys.platform == "linux"
_LOOK_SECONDS = 0.02
# Ctrl-C is ignored from the first line, since the parent deals with it.
_BOOTSTRAP = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[4:]; "
    "from certlang.runtime.processes import spawned; spawned()"
)

Entry = Callable[[IO[bytes]], Any]
"""What a child runs. It is given the stream of its parent's messages, and gives an exit code."""


class WorkerDied(Exception):
    """A process ended of itself, as by a crash. That says nothing about the answer."""


class _Count:
    """What has been used of some caps."""

    def __init__(self, caps: Caps) -> None:
        self.caps, self.seconds, self.memory = caps, 0.0, 0

    def add(self, seconds: float, memory: int) -> Undecided | None:
        self.seconds += seconds
        self.memory = max(self.memory + memory, 0)
        if self.memory > self.caps.memory:
            message = f"the work was stopped at the hard cap of {self.caps.memory >> 20:,} MiB"
            return Undecided("memory", message, "use smaller values, or raise --memory")
        if self.seconds > self.caps.seconds:
            message = f"the work was stopped at the hard cap of {self.caps.seconds:g} s of CPU time"
            return Undecided("clock", message, "use smaller values, or raise --budget")
        return None


class Watched:
    """The parent's side. One thread at a time may use it.

    A child that `shares_streams` has this process's standard input and output. Only such a child
    is forked, where that is safe, since it is made before any library is loaded.
    """

    def __init__(self, entry: Entry, shares_streams: bool = False) -> None:
        from_parent, to_child = os.pipe()
        from_child, to_parent = os.pipe()
        life_line, self._holder = os.pipe()
        theirs = from_parent, to_parent, life_line
        self._process: Any = None
        if shares_streams and ON_LINUX:
            self.pid = os.fork()
            if not self.pid:
                for descriptor in (to_child, from_child, self._holder):
                    os.close(descriptor)
                sys.exit(entry(_attach(*theirs)))
        else:
            self._process = _spawn(theirs, shares_streams)
            self.pid = self._process.pid
        for descriptor in theirs:
            os.close(descriptor)
        self._output, self._input = os.fdopen(to_child, "wb", 0), os.fdopen(from_child, "rb")
        self.abandoned: threading.Event | None = None  # once it is set, the child is killed
        self.kept = 0  # the bytes by which work, and not libraries, has made the child grow
        self.is_killed = False
        self._overrun: Undecided | None = None
        self._exit_code: int | None = None
        self._drafts: set[str] = set()
        self._count = self._aside = _one_time_count()
        self._pauses = 0
        self._last = monotonic(), 0.0, 0
        self._lock, self._busy, self._is_over = threading.Lock(), threading.Event(), False
        self._thread = threading.Thread(target=self._watch, name="certlang-caps", daemon=True)
        self._thread.start()
        if self._process is not None:
            self.send(entry)

    def send(self, message: Any) -> None:
        with suppress(OSError):  # the child has gone, as `messages` will find
            send(self._output, message)

    def messages(self, caps: Caps | None = None) -> Generator[tuple[str, Any]]:
        """What the child says, other than about its caps, until it ends. It is watched so long."""
        self._count = _one_time_count() if caps is None else _Count(caps)
        self._busy.set()
        try:
            while True:
                try:
                    kind, value = pickle.load(self._input)
                except (EOFError, pickle.UnpicklingError):
                    return
                if kind == "caps":
                    self.count_afresh(value)
                elif kind == "pause":
                    self._aside = self._aside if self._pauses else _one_time_count()
                    self._pauses += value
                elif kind in ("draft", "no draft"):
                    self._drafts ^= {value}
                else:
                    yield kind, value
        finally:
            self._busy.clear()

    def count_afresh(self, caps: Caps) -> None:
        with self._lock:
            self._count = _Count(caps)

    def _watch(self) -> None:
        while not self._is_over and self._busy.wait():
            sleep(_LOOK_SECONDS)
            self.look()  # even if the work is over, or short jobs would add up to blame a later one

    def look(self) -> None:
        """Count what the child has used since the last look, and stop it if that is too much."""
        with self._lock:
            if self._is_over:
                return
            now, before = (monotonic(), *usage(self.pid)), self._last
            self._last = now
            # Threads that run side by side count once, and time spent waiting does not count.
            seconds, grown = min(now[0] - before[0], now[1] - before[1]), now[2] - before[2]
            count = self._aside if self._pauses else self._count
            if count.caps is not _ONE_TIME:
                self.kept = max(self.kept + grown, 0)
            self._overrun = self._overrun or count.add(max(seconds, 0), grown)
            self.is_killed |= bool(self._overrun or (self.abandoned and self.abandoned.is_set()))
        if self.is_killed:
            self.kill()

    def kill(self) -> None:
        with self._lock:  # once the child has been waited for, its number may be another's
            if self._is_over:
                return
            self.is_killed = True
            if self._process is None:
                os.kill(self.pid, signal.SIGKILL)
            else:
                self._process.kill()

    def wait(self) -> int:
        """The exit code of a child that is ending, after which nothing of it is left."""
        if self._exit_code is None:
            with self._lock:
                self._is_over = True
            self._busy.set()
            if self._process is None:
                self._exit_code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            else:
                self._exit_code = int(self._process.wait())
            self.disown()
            for draft in self._drafts:
                with suppress(OSError):
                    os.remove(draft)
        return self._exit_code

    @property
    def has_ended(self) -> bool:
        return self._exit_code is not None

    def cause_of_death(self) -> Undecided | WorkerDied:
        code = self.wait()
        how = f"by signal {-code}" if code < 0 else f"with the exit code {code}"
        return self._overrun or WorkerDied(f"the worker died {how}")

    def disown(self) -> None:
        """Close this process's ends of the pipes. The child ends when nobody holds them."""
        self._output.close()
        self._input.raw.close()  # the buffer's lock may be held, just after a fork
        os.close(self._holder)

    def before_another_fork(self) -> None:
        """A process with threads cannot safely fork."""
        self._thread.join()


_ONE_TIME = hard_caps(DEFAULT_SECONDS, DEFAULT_MEMORY)


def _one_time_count() -> _Count:
    """For imports and compilation, which belong to no check, and yet must end."""
    return _Count(_ONE_TIME)


def usage(pid: int) -> tuple[float, int]:
    """The CPU seconds and the resident bytes of a process."""
    if ON_LINUX:  # importing psutil would add a tenth to the CPU time of a small check
        try:
            with open(f"/proc/{pid}/stat", "rb") as stream:
                fields = stream.read().rpartition(b")")[2].split()
        except OSError:
            return monotonic(), 0
        ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
        return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE")
    import psutil

    try:
        process = psutil.Process(pid)
        times, memory = process.cpu_times(), process.memory_info()
    except psutil.Error:
        return monotonic(), 0
    return times.user + times.system, getattr(memory, "private", memory.rss)


def _spawn(descriptors: tuple[int, ...], shares_streams: bool) -> Any:
    """Unlike `multiprocessing`, this neither runs the caller's script again nor needs a guard."""
    import subprocess

    streams = (0, 1, 2) if shares_streams else (subprocess.DEVNULL, subprocess.DEVNULL, None)
    options: dict[str, Any] = dict(zip(("stdin", "stdout", "stderr"), streams, strict=True))
    python, environment = sys.executable, {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    if sys.platform == "win32":
        import msvcrt

        descriptors = tuple(map(msvcrt.get_osfhandle, descriptors))
        for handle in descriptors:
            os.set_handle_inheritable(handle, True)
        handles = {"handle_list": list(descriptors)}
        options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList=handles)
        # In a virtual environment python.exe is only a launcher, which it is no use to watch.
        python, environment["__PYVENV_LAUNCHER__"] = sys._base_executable, sys.executable
    else:
        options["pass_fds"] = descriptors
    paths = [os.path.abspath(path) for path in sys.path]
    command = [python, "-P", "-c", _BOOTSTRAP, *map(str, descriptors), *paths]
    return subprocess.Popen(command, env=environment, **options)


def spawned() -> NoReturn:
    descriptors = list(map(int, sys.argv[1:4]))
    if sys.platform == "win32":
        import msvcrt

        descriptors = [msvcrt.open_osfhandle(handle, 0) for handle in descriptors]
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    stream = _attach(*descriptors)
    try:
        entry = pickle.load(stream)
    except EOFError:
        sys.exit()
    sys.exit(entry(stream))


def _attach(from_parent: int, to_parent: int, life_line: int) -> IO[bytes]:
    """The child's first steps. It must not outlive its parent, which alone can stop it."""

    def follow() -> None:
        os.read(life_line, 1)
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
    if sys.platform == "linux":  # SIGIO also ends a long call in C, which lets no thread run
        import fcntl

        fcntl.fcntl(life_line, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(life_line, fcntl.F_SETFL, os.O_ASYNC)
    watcher.stream = os.fdopen(to_parent, "wb", 0)
    return os.fdopen(from_parent, "rb")
