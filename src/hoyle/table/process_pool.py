"""A pool of worker processes, and the loop that each of them runs.

Unlike a thread or `concurrent.futures`, a worker here can be killed in the middle of a job. Jobs
and answers are pickles, each after its length, on the worker's standard input and output.
"""

import asyncio
import os
import pickle
import signal
import sys
import threading
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from hoyle import HoyleError
from hoyle.table.limits import TableLimits
from hoyle.table.refusal import Refusal, refusal_for

Result = TypeVar("Result")

# Unlike `multiprocessing`, this does not run the embedding program's main module again.
_START = "import sys; from hoyle.table.process_pool import work; work(int(sys.argv[1]))"


class ProcessPool:
    """A few processes, started as they are needed, and a queue for them."""

    def __init__(self, limits: TableLimits) -> None:
        self._limits = limits
        self._free = asyncio.Semaphore(limits.workers)
        self._idle: list[Process] = []
        self._all: set[Process] = set()

    async def run(self, job: Callable[..., Result], *arguments: object) -> Result:
        async with self._free:
            process = self._idle.pop() if self._idle else await self._start()
            try:
                async with asyncio.timeout(self._limits.seconds):
                    answer = await _ask(process, framed((job, arguments)))
            except BaseException as error:
                await self._end(process)
                if isinstance(error, TimeoutError):
                    message = f"That takes over {self._limits.seconds:g} seconds, the limit here."
                    raise Refusal(422, "too_heavy", message) from None
                if isinstance(error, EOFError | ConnectionError):
                    raise Refusal(503, "unavailable", "A worker stopped. Try again.") from None
                raise
            self._idle.append(process)
        if isinstance(answer, Refusal):
            raise answer
        return cast(Result, answer)

    async def close(self) -> None:
        self._idle.clear()
        await asyncio.gather(*map(self._end, list(self._all)))

    async def _start(self) -> Process:
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-c", _START, str(self._limits.memory), stdin=PIPE, stdout=PIPE
        )
        self._all.add(process)
        return process

    async def _end(self, process: Process) -> None:
        self._all.discard(process)
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


async def _ask(process: Process, message: bytes) -> object:
    assert process.stdin and process.stdout
    process.stdin.write(message)
    await process.stdin.drain()
    length = int.from_bytes(await process.stdout.readexactly(HEADER))
    return pickle.loads(await process.stdout.readexactly(length))


HEADER = 8
"""Bytes that give the length of the message after them."""


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER) + data


def work(memory: int) -> None:
    """The main loop of a worker: does the jobs on its standard input until the server ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends us.
    if sys.platform != "win32":
        import resource

        os.nice(2)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    jobs, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(BrokenPipeError):
        while header := jobs.read(HEADER):
            job, arguments = pickle.loads(jobs.read(int.from_bytes(header)))
            answers.write(framed(_answer(job, arguments)))
            answers.flush()


def _end_with(server: int) -> None:
    """A server that is killed cannot end a worker that is in the middle of a long job."""
    while os.getppid() == server:
        time.sleep(1)
    os._exit(0)


def _answer(job: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return job(*arguments)
    except MemoryError:
        return Refusal(422, "too_heavy", "That takes more memory than this server allows.")
    except HoyleError as error:
        return refusal_for(error)
