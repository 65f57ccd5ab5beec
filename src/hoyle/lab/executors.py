"""Schedules batches of games on an executor, such as a process pool, and sums the results."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import islice
from multiprocessing.connection import wait
from typing import Any

from attrs import frozen

from hoyle.errors import HoyleError
from hoyle.game.engines import finish_compiling
from hoyle.lab.batches import Series, play
from hoyle.lab.totals import Totals

Progress = Callable[[int, int], object]
"""Is told how many games have been played, and of how many."""
Pending = Callable[[], tuple[Totals, float]]
"""Waits for a batch, and gives what `play` gave."""
INTERRUPTED = "interrupted"
_BATCH_SECONDS = 0.2
_MOST_BLOCKS = 200
_MOST_WORKERS_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more."""


class WorkersLost(HoyleError):
    """The workers are gone. What they have played so far is still good."""


@frozen
class Executor:
    """Plays batches on some workers. `capacity` says how many to have submitted at once."""

    submit: Callable[[Series, range], Pending]
    capacity: Callable[[], int]


def play_in_worker(series: Series, numbers: range) -> tuple[Totals, float]:
    """`play`, for another process. Dask would pickle what caused an error, which may not pickle."""
    try:
        return play(series, numbers)
    except HoyleError as error:
        error.__cause__ = error.__context__ = None
        raise


def cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local(workers: int) -> Iterator[Executor]:
    """An executor in this process, or on a process pool. No process outlives the block."""
    if workers == 1:
        yield Executor(lambda series, numbers: partial(play, series, numbers), lambda: 1)
        return
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    finish_compiling()
    # Forking spares a script the need for a main guard, but is safe only without other threads.
    forking = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if forking else "spawn")
    stop_reader, stop_writer = context.Pipe(duplex=False)
    with (
        stop_reader,
        stop_writer,
        ProcessPoolExecutor(workers, context, _start_worker, (stop_reader,)) as pool,
    ):
        try:
            yield Executor(lambda *batch: pool.submit(_play, *batch).result, lambda: 4 * workers)
        except BrokenExecutor:
            guard = "" if forking else '. A script needs `if __name__ == "__main__":`'
            raise WorkersLost(f"a worker process died{guard}") from None
        finally:
            stop_writer.send(None)


_between_batches = threading.Lock()
"""Held by a worker except while it plays, lest it leave half a result in the pipe."""


def _start_worker(stop_reader: Any) -> None:
    """Makes a worker ignore Ctrl-C, and exit when its parent dies or writes to the stop pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None
    _between_batches.acquire()

    def leave() -> None:
        wait([stop_reader, parent.sentinel])
        while parent.is_alive() and not _between_batches.acquire(timeout=0.1):
            pass
        os._exit(0)

    threading.Thread(target=leave, daemon=True).start()


def _play(series: Series, numbers: range) -> tuple[Totals, float]:
    _between_batches.release()
    try:
        return play_in_worker(series, numbers)
    finally:
        _between_batches.acquire()


def run(
    series: Sequence[Series], opening: AbstractContextManager[Executor], progress: Progress | None
) -> tuple[list[Totals], str | None]:
    """The totals of each series, and why the run stopped short if it did.

    Batches are added in the order in which they were sent. So a run that is stopped holds the
    first games of each series, and not those that happened to be quickest.
    """
    totals, sizes = [Totals() for _ in series], [1] * len(series)
    batches, asked = _batches(series, sizes), sum(len(one.numbers) for one in series)
    under_way: deque[tuple[int, range, Pending]] = deque()
    try:
        with opening as executor:
            while True:
                for index, numbers in islice(batches, max(executor.capacity() - len(under_way), 0)):
                    under_way.append((index, numbers, executor.submit(series[index], numbers)))
                if not under_way:
                    return totals, None
                index, numbers, pending = under_way.popleft()
                more, seconds = pending()
                totals[index] += more
                blocks = len(numbers) // series[index].block
                fitting = int(blocks * _BATCH_SECONDS / max(seconds, 1e-6))
                sizes[index] = max(1, min(fitting, 8 * blocks, _MOST_BLOCKS))
                if progress:
                    progress(sum(total.games for total in totals), asked)
    except KeyboardInterrupt:
        return totals, INTERRUPTED
    except WorkersLost as loss:
        return totals, str(loss)


def _batches(series: Sequence[Series], sizes: Sequence[int]) -> Iterator[tuple[int, range]]:
    """Takes from whichever series has got least far, as many blocks as `sizes` then says."""
    left = {index: one.numbers for index, one in enumerate(series)}
    while left:
        index = max(left, key=lambda n: len(left[n]) / len(series[n].numbers))
        size = sizes[index] * series[index].block
        yield index, left[index][:size]
        left[index] = left[index][size:]
        if not left[index]:
            del left[index]
