"""An executor on a Dask cluster, whose scheduler plays a batch again if its worker is lost."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from hoyle.errors import HoyleError, UsageError
from hoyle.lab.executors import Executor, WorkersLost, play_in_worker

try:
    import distributed
except ImportError:
    raise HoyleError(
        "A cluster needs Dask distributed. Install it with: pip install distributed"
    ) from None

PATIENCE = 10
"""Seconds to wait for the scheduler, and then for its first worker."""


@contextmanager
def remote(address: str) -> Iterator[Executor]:
    """The workers of the scheduler at an address. Some may join or leave during the run."""
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    @lru_cache(maxsize=1)
    def threads(_second: int) -> int:
        return sum(client.nthreads().values())

    log = logging.getLogger("distributed.client")
    log.addFilter(_without_traceback)
    try:
        _check_cluster(client, address)
        yield Executor(
            lambda *batch: client.submit(play_in_worker, *batch, pure=False).result,
            lambda: 4 * max(threads(int(time.monotonic())), 1),
        )
    except dask.KilledWorker:
        raise WorkersLost(f"one batch killed several workers of the cluster at {address}") from None
    except (OSError, CancelledError):
        raise WorkersLost(f"lost touch with the cluster at {address}") from None
    finally:
        client.close()
        log.removeFilter(_without_traceback)


def _without_traceback(record: logging.LogRecord) -> bool:
    """The client logs its stack when it loses a scheduler, which `WorkersLost` says in a line."""
    return not record.exc_info


def _check_cluster(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise UsageError(f"the cluster at {address} has no workers") from None
    ours = version("hoyle")
    try:
        theirs = {*client.run(version, "hoyle").values(), client.run_on_scheduler(version, "hoyle")}
    except PackageNotFoundError:
        theirs = set()
    if theirs != {ours}:
        raise UsageError(f"the scheduler at {address} and all its workers need Hoyle {ours}")
