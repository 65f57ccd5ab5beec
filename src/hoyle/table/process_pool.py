"""A pool of worker processes, and the loop that each of them runs.

Unlike a thread or `concurrent.futures`, a worker here can be killed in the middle of a job. Jobs
and answers are pickles on the worker's standard input and output. Threads do the reading and
writing, since not every event loop on Windows can run a subprocess.
"""

import asyncio
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import inf
from subprocess import PIPE, Popen
from typing import TypeVar, cast

from hoyle import HoyleError
from hoyle.table.limits import TableLimits
from hoyle.table.refusal import Refusal, busy, refusal_for

Result = TypeVar("Result")
_Job = tuple[float, Callable[..., object], tuple[object, ...]]
"""Its seconds, its function and its arguments."""

# Unlike `multiprocessing`, this does not run the embedding program's main module again.
_START = "import sys; from hoyle.table.process_pool import work; work(*map(int, sys.argv[1:]))"
_OUT_OF_TIME = 75
"""The exit status of a worker whose job has used up its processor time."""


class _WorkerDied(Exception):
    pass


class ProcessPool:
    """A few processes, started as they are needed, and a queue for them.

    A job is too heavy only by its own processor time. One that is slow because the machine has
    other work is refused as `busy`. A job may be run twice, so it must do no harm to repeat it.
    """

    def __init__(self, limits: TableLimits, niceness: int = 2) -> None:
        self.waiting = 0
        """The jobs in the queue."""
        self._limits, self._niceness = limits, niceness
        self._free = asyncio.Semaphore(limits.workers)
        self._threads = ThreadPoolExecutor(limits.workers)
        self._idle: list[Popen[bytes]] = []
        self._all: set[Popen[bytes]] = set()

    async def run(self, job: Callable[..., Result], *arguments: object, size: int = 1) -> Result:
        """Runs a job, which gets the time of `size` jobs."""
        self.waiting += 1
        try:
            async with asyncio.timeout(self._limits.wait):
                await self._free.acquire()
        except TimeoutError:
            raise busy() from None
        finally:
            self.waiting -= 1
        try:
            answer = await self._answer((size * self._limits.seconds, job, arguments))
        finally:
            self._free.release()
        if isinstance(answer, Refusal):
            raise answer
        return cast(Result, answer)

    def close(self) -> None:
        for process in self._all:
            process.kill()
        self._threads.shutdown()
        for process in self._idle:
            _reap(process)

    async def _answer(self, message: _Job) -> object:
        if self._idle:
            with suppress(_WorkerDied):  # It may have been killed while it was idle.
                return await self._ask(self._idle.pop(), message)
        command = [
            sys.executable,
            "-P",
            "-c",
            _START,
            str(self._limits.memory),
            str(self._niceness),
        ]
        try:
            self._all.add(process := Popen(command, stdin=PIPE, stdout=PIPE))
            return await self._ask(process, message)
        except (_WorkerDied, OSError):
            raise Refusal(503, "unavailable", "A worker stopped. Try again.") from None

    async def _ask(self, process: Popen[bytes], message: _Job) -> object:
        seconds = message[0]
        try:
            async with asyncio.timeout(seconds + self._limits.wait):
                loop = asyncio.get_running_loop()
                answer = await loop.run_in_executor(self._threads, _exchange, process, message)
        except BaseException as error:
            self._all.discard(process)
            process.kill()
            if isinstance(error, TimeoutError):
                raise busy() from None
            if process.returncode == _OUT_OF_TIME:
                cause = f"That takes over {seconds:g} seconds, the limit here."
                raise Refusal(422, "too_heavy", cause) from None
            raise
        self._idle.append(process)
        return answer


def _exchange(process: Popen[bytes], message: _Job) -> object:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(pickle.dumps(message))
        process.stdin.flush()
        return pickle.load(process.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        _reap(process)
        raise _WorkerDied from None


def _reap(process: Popen[bytes]) -> None:
    """Closes the pipes of a worker that is ending, and waits for it."""
    with suppress(OSError), process:
        pass


def work(memory: int, niceness: int) -> None:
    """The main loop of a worker: does the jobs on its standard input until the server ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends us.
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    server, deadline = os.getppid(), inf

    def watch() -> None:
        """A server that is killed cannot end a worker that is in the middle of a long job."""
        while os.getppid() == server and time.process_time() < deadline:
            time.sleep(0.25)
        os._exit(_OUT_OF_TIME)

    threading.Thread(target=watch, daemon=True).start()
    jobs, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(BrokenPipeError, EOFError):
        while True:
            seconds, job, arguments = pickle.load(jobs)
            deadline = time.process_time() + seconds
            answer = pickle.dumps(_done(job, arguments))
            deadline = inf
            answers.write(answer)
            answers.flush()


def _done(job: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return job(*arguments)
    except MemoryError:
        return Refusal(422, "too_heavy", "That takes more memory than this server allows.")
    except HoyleError as error:
        return refusal_for(error)
