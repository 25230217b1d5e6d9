"""A child process that does tasks, so that a fit can crash, hang or be stopped without harm."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

import cloudpickle
from threadpoolctl import ThreadpoolController

from bounds.data.dataset import Dataset
from bounds.runner.tasks import RunPart, Task, Workbench

# Forking takes milliseconds and shares the parent's imports, but is safe on Linux alone.
CAN_FORK = sys.platform == "linux"
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass(frozen=True)
class Lost:
    """A task that came to no result."""

    reason: str
    timed_out: bool = False


TaskResult = list[RunPart] | Lost


class Worker:
    """One process, with at most one task at a time."""

    def __init__(self, imports: tuple[str, ...], fork: bool = CAN_FORK) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        context = (
            multiprocessing.get_context("fork") if fork else multiprocessing.get_context("spawn")
        )
        # scikit-learn keeps its configuration by thread.
        config = sys.modules["sklearn"].get_config() if fork and "sklearn" in sys.modules else {}
        self._process = context.Process(target=_serve, args=(theirs, imports, config), daemon=True)
        with warnings.catch_warnings():
            # Python warns of forking beside threads; the child takes no lock that they hold.
            warnings.simplefilter("ignore", DeprecationWarning)
            _from_new_thread(self._process.start)
        theirs.close()
        self._ready = False
        self._data_key: str | None = None
        self.deadline = float("inf")

    @property
    def alive(self) -> bool:
        return not self.connection.closed

    def start(self, task: Task, dataset: Dataset) -> None:
        """Hand over a task. If the process has died, `result` says so."""
        known, self._data_key = task.data_key == self._data_key, task.data_key
        try:
            if not self._ready:  # its imports are not the task's time
                self._ready = self.connection.recv()
            self.connection.send_bytes(cloudpickle.dumps((task, None if known else dataset)))
        except (EOFError, OSError):
            self._process.kill()
        self.deadline = time.monotonic() + (task.seconds_left or float("inf"))

    def result(self) -> TaskResult:
        """Wait for the task to end, or for its time to run out."""
        try:
            while not self.connection.poll(min(1.0, max(0.0, self.deadline - time.monotonic()))):
                if time.monotonic() >= self.deadline:
                    self.stop()
                    return Lost("", timed_out=True)
            parts: list[RunPart] = self.connection.recv()
        except (EOFError, OSError):
            self._process.join(1)
            code = self._process.exitcode
            self.stop()
            return Lost(_cause_of_death(code))
        return parts

    def stop(self) -> None:
        if self._process.exitcode is None:  # else its number may be another's by now
            _end_descendants(self._process.pid)
        self._process.kill()
        self._process.join()
        self.connection.close()


def _from_new_thread(start: Callable[[], None]) -> None:
    """OpenMP keeps a team for each thread that used it, and a fork of such a one waits for it."""
    started: Future[None] = Future()

    def attempt() -> None:
        try:
            start()
            started.set_result(None)
        except BaseException as error:
            started.set_exception(error)

    threading.Thread(target=attempt).start()
    started.result()


def _end_descendants(pid: int | None) -> None:
    """The processes that a classifier started, where the system lists them, as Linux does."""
    waiting = _children(pid)
    while waiting:
        child = waiting.pop()
        waiting += _children(child)
        with contextlib.suppress(OSError):
            os.kill(child, signal.SIGKILL)


def _children(pid: int | None) -> list[int]:
    found: list[int] = []
    with contextlib.suppress(OSError):
        for file in Path(f"/proc/{pid}/task").glob("*/children"):
            found += map(int, file.read_text().split())
    return found


def _cause_of_death(code: int | None) -> str:
    if code == -9:
        return "Its process was killed, most likely for lack of memory."
    how = f"signal {-code}" if code is not None and code < 0 else f"exit code {code}"
    return f"Its process crashed ({how})."


def _serve(connection: Connection, imports: tuple[str, ...], config: dict[str, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(2, 1)  # what a classifier prints is not a result
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()
    multiprocessing.current_process().daemon = False  # a classifier may start its own processes
    # One thread each: no oversubscription, and the same sums for any number of workers.
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))  # for what is loaded later
    for module in imports:
        __import__(module)
    for library in ThreadpoolController().lib_controllers:
        if library.num_threads != 1:  # told again after a fork, OpenBLAS starts threads that spin
            library.set_num_threads(1)
    if config:
        sys.modules["sklearn"].set_config(**config)
    if imports:
        _without_joblib_workers()
    try:
        connection.send(True)
        while True:
            task, dataset = pickle.loads(connection.recv_bytes())
            if dataset is not None:
                workbench = Workbench(dataset)
            connection.send(workbench.perform(task))
    except (EOFError, BrokenPipeError):
        return


def _without_joblib_workers() -> None:
    """Its pool would exceed `--jobs` and outlive us; one that was forked along never answers."""
    from joblib import parallel

    for name in ("loky", "multiprocessing", "threading"):
        parallel.register_parallel_backend(name, parallel.BACKENDS["sequential"])


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    _end_descendants(os.getpid())
    os._exit(1)
