"""The shapes of views, prompts, events, moves and components, for a type checker.

Each is a plain dictionary that is ready for JSON. A later version may add keys.

Examples:
    >>> import hoyle
    >>> from hoyle.types import View
    >>> def held(view: View) -> int:
    ...     return view["zones"]["hand.north"]["count"]
    >>> held(hoyle.load("examples/high_card.rules").new_game().view("north"))
    2
"""

from typing import Any, Literal, NotRequired, TypedDict

__all__ = [
    "ArgumentJson",
    "Board",
    "ChanceMode",
    "Components",
    "EngineName",
    "EventJson",
    "Figure",
    "MoveJson",
    "Paragraph",
    "Prompt",
    "Result",
    "Route",
    "Thing",
    "Value",
    "View",
    "Zone",
]

ChanceMode = Literal["auto", "manual"]
EngineName = Literal["interpreter", "wasm"]
Result = Literal["won", "drawn", "lost", "scored"]
ArgumentSort = Literal["card", "seat", "piece", "place", "route", "link", "thing", "number", "flag"]

Value = int | bool | str | None
"""A number, a flag, a thing by its name, or `None` for `none`."""
Thing = dict[str, Any]
"""A card, seat, piece or place: its `name`, and its table's columns. A card may have a `text`."""


class Said(TypedDict):
    """A sentence, with its stable key and what is set into it."""

    text: str
    key: str
    values: dict[str, Value | list[Value]]


class ArgumentJson(TypedDict):
    name: str
    value: Value
    sort: ArgumentSort
    zone: NotRequired[str]


class MoveJson(TypedDict):
    """What `Move.to_json` gives."""

    seat: str
    action: str
    text: str
    label: str
    label_key: NotRequired[str]
    description: str
    args: list[ArgumentJson]
    probability: NotRequired[str]


class Wanted(TypedDict):
    least: int
    most: int | None


class Sum(TypedDict):
    column: str
    needed: int
    reached: int


class Prompt(Said):
    """What a seat is asked."""

    action: str | None
    asked_by: str | None
    zone: str | None
    wanted: Wanted | None
    sum: Sum | None
    only_pass: bool
    actions: dict[str, str]
    picked: list[Thing]


class Figure(Said):
    """The label of a figure."""

    name: str
    subject: str | None
    about: Literal["seat", "piece", "place"] | None


class Copy(TypedDict):
    card: str | None
    face_up: bool
    vars: dict[str, Value]


class Zone(TypedDict):
    """A zone as a view has it."""

    count: int
    cards: list[Thing]
    copies: NotRequired[list[Copy]]


class View(TypedDict):
    """What `Game.view` gives."""

    seat: str | None
    to_move: list[str]
    over: bool
    result: Result | None
    winners: list[str]
    resigned: list[str]
    scores: dict[str, int] | None
    prompt: Prompt | None
    zones: dict[str, Zone]
    pieces: dict[str, dict[str, Value]]
    vars: dict[str, Value]
    shown: dict[str, Value]
    figures: dict[str, Figure]


class _Event(Said):
    rule: str
    story: bool


# `from` is a keyword, so these two cannot be written as classes.
_Zones = TypedDict("_Zones", {"from": str, "to": str})
_Places = TypedDict("_Places", {"from": str | None, "to": str | None})


class MoveEvent(_Event):
    kind: Literal["move"]
    seat: str
    action: str
    args: dict[str, Value]


class CardEvent(_Event, _Zones):
    kind: Literal["card"]
    card: NotRequired[str]
    from_position: NotRequired[int]
    to_position: NotRequired[int]
    face_down: NotRequired[bool]


class CardsEvent(_Event, _Zones):
    kind: Literal["cards"]
    count: int
    cards: NotRequired[list[str]]


class PieceEvent(_Event, _Places):
    kind: Literal["piece"]
    piece: str
    path: NotRequired[list[Value]]


class SetEvent(_Event):
    kind: Literal["set", "reveal"]
    var: str
    value: NotRequired[Value]
    piece: NotRequired[str]
    zone: NotRequired[str]
    position: NotRequired[int]


class RollEvent(_Event):
    kind: Literal["roll"]
    value: NotRequired[Value]


class ShowEvent(_Event):
    kind: Literal["show"]
    zone: str
    cards: NotRequired[list[Value]]
    position: NotRequired[int]


class ShuffleEvent(_Event):
    kind: Literal["shuffle"]
    zone: str


class FlipEvent(_Event):
    kind: Literal["flip"]
    zone: str
    card: NotRequired[str]
    face_down: bool
    position: NotRequired[int]


class SayEvent(_Event):
    kind: Literal["say"]


class HideEvent(_Event):
    kind: Literal["hide"]
    var: NotRequired[str]
    piece: NotRequired[str]
    zone: NotRequired[str]


class SeatEvent(_Event):
    kind: Literal["turn", "out", "back"]
    seat: str


class EndEvent(_Event):
    kind: Literal["end"]
    winners: list[str]


EventJson = (MoveEvent | CardEvent | CardsEvent | PieceEvent | SetEvent | RollEvent | ShowEvent) | (
    ShuffleEvent | FlipEvent | SayEvent | HideEvent | SeatEvent | EndEvent
)
"""An event as `Game.history` gives it. A test of its `kind` tells the checker its other keys."""


class Sentence(Said):
    kind: str


class Paragraph(TypedDict):
    """A part of what `Game.narrate` gives."""

    seat: str | None
    sentences: list[Sentence]


class ZoneComponent(TypedDict):
    name: str
    seen_by: list[str]
    public: bool
    ordered: NotRequired[bool]
    top_seen_by: NotRequired[list[str]]


class Shape(TypedDict):
    form: Literal["ring", "line", "grid", "hex", "place", "places"]
    name: str
    places: list[str]
    columns: NotRequired[list[str]]
    rows: NotRequired[list[str]]


class Holder(TypedDict):
    name: str
    values: list[Thing]


class Link(_Zones):
    name: str
    table: str
    columns: dict[str, Any]


class Route(TypedDict):
    """A way along the links, or a line of a grid. `places` has both ends."""

    name: str
    start: str
    end: str
    places: list[str]
    length: int


class Sign(TypedDict):
    """How to draw a piece, or a thing that a variable of places holds."""

    seat: str | None
    letter: str
    """Empty where the seat's colour says it all."""
    symbol: str
    """In its solid form, to be filled with the seat's colour. Empty if the rules give none."""


class Drawn(TypedDict):
    """A variable that is drawn on a place or a link."""

    at: str
    role: Literal["piece", "count", "note"]
    seat: str | None
    """Whose pieces it counts."""
    letter: str
    """What stands for the variable in a note."""


Point = list[float]


class Spot(TypedDict):
    """How a place is drawn."""

    figure: str
    """A key of the picture's `outlines`."""
    seat: NotRequired[str]
    """Whose colour it has."""
    dark: NotRequired[bool]
    """Where light and dark places alternate."""
    stack: NotRequired[Point]
    """From one piece to the next, where pieces are laid in a row. Its outline points that way."""
    name_at: NotRequired[Point]
    """Where its name is written, from its position."""


class Label(TypedDict):
    """The name of a row or a column, or the number of a point."""

    text: str
    at: Point


class Stroke(TypedDict):
    """A ruled line of a grid, or a side of it that is a seat's."""

    path: str
    seat: str | None


class Track(TypedDict):
    """Where a named link runs."""

    ends: list[Point]
    dashes: str
    """A path with a dash for each unit of its length."""


class Picture(TypedDict):
    """All that it takes to draw a board, besides its positions and a view."""

    outlines: dict[str, str]
    spots: dict[str, Spot]
    labels: list[Label]
    strokes: list[Stroke]
    lanes: list[list[str]]
    """The pairs of places that are joined by a plain line."""
    tracks: dict[str, Track]
    variables: dict[str, Drawn]
    signs: dict[str, Sign]
    key: str
    """What the letters and symbols stand for."""
    dice: dict[str, Point]
    """Where the dice that are no seat's lie, if the board has room for them."""


class Board(TypedDict):
    """The board, as the components have it."""

    surface: str
    shapes: list[Shape]
    places: list[Thing]
    positions: dict[str, list[float]]
    standing: list[Holder]
    claims: list[Holder]
    links: list[list[str]]
    named_links: list[Link]
    routes: list[Route]
    picture: Picture


class NameParts(TypedDict):
    base: str
    owner: str | None
    indexes: list[str | int]
    words: str


class Words(TypedDict):
    names: dict[str, str]
    actions: dict[str, str]


class Components(TypedDict):
    """What `Rules.components` gives."""

    title: str
    seats: list[Thing]
    teams: list[list[str]]
    cards: dict[str, list[Thing]]
    zones: list[ZoneComponent]
    pieces: list[Thing]
    dice: list[str]
    board: Board
    names: dict[str, NameParts]
    words: Words
    texts: dict[str, str]
