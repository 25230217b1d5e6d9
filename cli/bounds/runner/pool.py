"""Where tasks are done: this machine's cores. `cluster` is the other place."""

import os
import time
from importlib import import_module
from multiprocessing.connection import wait
from typing import Protocol

from threadpoolctl import threadpool_limits

from bounds.data.dataset import Dataset
from bounds.runner.tasks import Task, Workbench
from bounds.runner.worker import CAN_FORK, TaskResult, Worker

# Other processes are worth starting once the work has lasted this long, or a task is foreseen to
# take a good share of that.
_PATIENCE, _LONG_TASK = 0.25 if CAN_FORK else 1.0, 0.25


class Pool(Protocol):
    """Takes tasks while it has room, and gives back their results in any order."""

    @property
    def width(self) -> int:
        """How many tasks it can do at once."""

    def has_room(self) -> bool: ...

    def submit(self, task: Task, dataset: Dataset) -> None: ...

    def collect(self) -> list[tuple[Task, TaskResult]]:
        """What has ended, after waiting a moment at most."""

    def close(self) -> None:
        """Stop all work at once."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalPool:
    """Starts with as little as will do, and adds workers once the job turns out to be long."""

    def __init__(self, width: int, imports: tuple[str, ...]) -> None:
        self._most = width
        self._imports = imports
        for module in imports if CAN_FORK else ():
            import_module(module)
        self._threads = threadpool_limits(1)
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Task] = {}
        self._done: list[tuple[Task, TaskResult]] = []
        self._bench: tuple[str, Workbench] | None = None
        # A job that forks its first worker anyhow has less to gain by waiting.
        share = _LONG_TASK if imports and CAN_FORK else 1
        self._patient_until = time.monotonic() + share * _PATIENCE

    @property
    def width(self) -> int:
        return 1 if self._is_young() else self._most

    def has_room(self) -> bool:
        return not self._done and len(self._busy) < self.width

    def submit(self, task: Task, dataset: Dataset) -> None:
        if task.foreseen > _LONG_TASK * _PATIENCE:
            self._patient_until = 0
        harmless = not self._imports and task.seconds_left is None and dataset.x.size <= 100_000
        if harmless and self._is_young():
            if self._bench is None or self._bench[0] != task.data_key:
                self._bench = task.data_key, Workbench(dataset)
            self._done.append((task, self._bench[1].perform(task)))
            return
        worker = self._idle.pop() if self._idle else Worker(self._imports)
        self._busy[worker] = task
        worker.start(task, dataset)

    def collect(self) -> list[tuple[Task, TaskResult]]:
        done, self._done = self._done, []
        if done:
            return done
        ready = wait([worker.connection for worker in self._busy], timeout=0.05)
        for worker in list(self._busy):
            if worker.connection in ready or time.monotonic() >= worker.deadline:
                done.append((self._busy[worker], worker.result()))
                del self._busy[worker]
                if worker.alive:
                    self._idle.append(worker)
        return done

    def close(self) -> None:
        for worker in (*self._busy, *self._idle):
            worker.stop()
        self._threads.restore_original_limits()

    def _is_young(self) -> bool:
        return time.monotonic() < self._patient_until
