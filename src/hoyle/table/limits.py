"""How much a client may ask of the server."""

from attrs import frozen

from hoyle.errors import UsageError
from hoyle.limits import Limits


@frozen(kw_only=True)
class TableLimits:
    """The most that the web table gives. Pass your own to `create_app` to change them.

    Examples:
        >>> limits = TableLimits(workers=4, rules=Limits.strict(file_size=50_000))
        >>> limits.workers, limits.seconds
        (4, 15)
    """

    request_size: int = 1_000_000
    """Bytes in the body of a request."""
    requests_a_minute: int = 3_000
    """Requests from one address."""
    heavy_requests_a_minute: int = 60
    """Checks, new tables, hints and rule books from one address."""
    tables: int = 10_000
    """Tables in the database."""
    keep_days: float | None = None
    """Days after its last move for which a table is kept. `None` keeps it for ever."""
    watchers: int = 50
    """Open streams of updates for one seat, or for the spectators of one table."""
    stall: float = 30
    """Seconds for which a watcher may accept nothing before its stream is dropped."""
    workers: int = 2
    """Processes for each kind of slow work."""
    seconds: float = 15
    """Processor time for one job in a worker."""
    wait: float = 20
    """Seconds that a job may wait for a worker, and again for the processor."""
    memory: int = 1_000_000_000
    """Bytes of data in a worker, where the system can limit them."""
    rules: Limits = Limits.strict()
    """The limits on a ruleset."""

    def __attrs_post_init__(self) -> None:
        if self.keep_days is not None and not self.keep_days > 0:
            raise UsageError("the days to keep a table must be over 0; give none to keep them all")
