"""What can be seen of a game, and by whom.

An audience is a set of bits: bit `n` for the seat at index `n`, and `SPECTATOR` for onlookers.
The referee sees everything, whatever the audience.
"""

from enum import Enum, StrEnum, auto

from attrs import field, frozen

from hoyle.core.expressions import Expression
from hoyle.core.texts import Sentence
from hoyle.core.things import UNDIVIDED, NameParts
from hoyle.limits import MOST_SEATS
from hoyle.source import Span

NOBODY = 0
SPECTATOR = 1 << MOST_SEATS
EVERYBODY = 2 * SPECTATOR - 1


class Sort(Enum):
    """How an integer is shown."""

    NUMBER = "number"
    FLAG = "flag"
    THING = "thing"
    """An index into `Program.things`."""
    ZONE = "zone"
    """The address of one of `Program.zones`."""
    VARIABLE = "variable"
    """The address of one of `Program.variables`."""


@frozen
class Field:
    """One value of an event. Only the event's audience sees a secret one."""

    name: str
    sort: Sort
    secret: bool = False


class EventKind(StrEnum):
    """What sort of thing happened. `EventType` lists the fields of each."""

    MOVE = auto()
    CARD = auto()
    CARDS = auto()
    PIECE = auto()
    SET = auto()
    ROLL = auto()
    SHOW = auto()
    REVEAL = auto()
    HIDE = auto()
    SHUFFLE = auto()
    FLIP = auto()
    SAY = auto()
    TURN = auto()
    OUT = auto()
    BACK = auto()
    END = auto()
    FIRED = auto()


_MECHANICS = (EventKind.MOVE, EventKind.PIECE, EventKind.ROLL, EventKind.SHUFFLE, EventKind.FLIP)


class Story(StrEnum):
    """When an event belongs in the story that a viewer is told."""

    NEVER = auto()
    IF_PRIVATE_NEWS = auto()
    """If the viewer sees cards that spectators do not, and more eyes see them than before."""
    IF_SEEN = auto()
    """If nothing of it is hidden from the viewer."""
    ALWAYS = auto()


@frozen
class EventType:
    """What an `Emit` means.

    | kind     | fields                          | listing                          |
    |----------|---------------------------------|----------------------------------|
    | `move`   | `seat`, then the arguments      |                                  |
    | `card`   | `from`, `to`, `card`            |                                  |
    | `cards`  | `from`, `to`, `count`           | `cards`                          |
    | `piece`  | `piece`, `from`, `to`           | `path`, if the rule gives a path |
    | `set`    | `var`, `value`                  |                                  |
    | `roll`   | `value`                         |                                  |
    | `show`   | `zone`                          | `cards`                          |
    | `reveal` | `var`, `value`                  |                                  |
    | `hide`   | `var` or `zone`                 |                                  |
    | `shuffle`| `zone`                          |                                  |
    | `flip`   | `zone`, `card`, `face_down`     |                                  |
    | `say`    | the values in the sentence      |                                  |
    | `turn`   | `seat`                          |                                  |
    | `out`    | `seat`                          |                                  |
    | `back`   | `seat`                          |                                  |
    | `end`    |                                 | `winners`                        |
    | `fired`  | none; only in a traced program  |                                  |

    The rule of a `move` is its action. In a sentence, the listing's index follows the fields'.

    Where a zone is ordered, or everybody sees its list, an event about one copy also says where
    that lies: `from_position` and `to_position` in a `card`, and otherwise `position`. A `card`
    has `face_down` if its target allows that, and the `set` of a copy's variable has `zone`.
    """

    kind: EventKind
    rule: str
    fields: tuple[Field, ...]
    listing: Field | None
    sentence: Sentence
    veiled: Sentence | None
    """The sentence for those outside the audience. With none, they get no event at all."""
    span: Span
    narrated: bool = False
    """Whether the rule file tells of it in its own words."""

    @property
    def story(self) -> Story:
        kind = self.kind
        if kind in (EventKind.SET, EventKind.HIDE, EventKind.TURN, EventKind.FIRED):
            return Story.NEVER
        if kind in (EventKind.CARD, EventKind.CARDS):
            return Story.IF_PRIVATE_NEWS if self.narrated else Story.IF_SEEN
        if kind in _MECHANICS:
            return Story.NEVER if self.narrated else Story.IF_SEEN
        return Story.ALWAYS


@frozen
class Refusal:
    """Why a move is not legal. The values are evaluated where the move failed."""

    rule: str
    sentence: Sentence
    values: tuple[tuple[Sort, Expression], ...]
    span: Span


@frozen
class Order:
    """The list that a zone keeps of its cards, beside its counts, from the bottom up.

    Each address is that of a slot for each position. Those past the zone's size hold 0.
    """

    cards: int
    """The card at each position, or 0 where chance has yet to decide it."""
    capacity: int
    ordered: bool
    """Whether the rules can tell positions apart. If not, the list only holds the copies' state."""
    top_audience: int = NOBODY
    """Who sees the top card, besides those who see the zone."""
    face_down: int | None = None
    """1 where a copy lies face down, so that the zone's audience does not see it."""
    variables: tuple["Variable", ...] = ()
    """What each copy has of its own. A variable's address is that of the bottom position."""
    labels: int | None = None
    """A number that tells each copy from equal ones while it stays here. No viewer sees it."""


@frozen
class Zone:
    """A zone under its dotted name. Everybody sees its size, and the audience sees its cards."""

    name: str
    address: int
    audience: int
    parts: NameParts = field(default=UNDIVIDED, eq=False)
    viewers: int | None = None
    """The slot that holds its audience now, if that can grow beyond `audience` in play."""
    order: Order | None = None


@frozen
class Variable:
    """A slot under its dotted name. One that belongs to a piece has the piece, and a plain name."""

    name: str
    address: int
    sort: Sort
    audience: int
    values: range | tuple[int, ...]
    """All that it can hold."""
    piece: int | None = None
    parts: NameParts = field(default=UNDIVIDED, eq=False)
    viewers: int | None = None
    """The slot that holds its audience now, if that can grow beyond `audience` in play."""
    bookkeeping: bool = False
    """Whether it is left out of views and events, though it is no secret."""
