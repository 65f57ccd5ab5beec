"""The steps of actions, procedures, triggers and the flow."""

from collections.abc import Iterator

from attrs import frozen

from hoyle.source import Span
from hoyle.syntax.expressions import Expression, Message, Name

Block = tuple["Step", ...]

CAPTIONS = ("asking", "passing", "label")
"""The words that give a choice its question, the label of its `pass`, and that of its moves."""


@frozen
class Parameter:
    """`spot: cell`: something to choose, and what it is chosen from."""

    name: Name
    source: Expression
    span: Span


@frozen
class Require:
    """A condition that a move must meet, and what to tell a player whose move does not."""

    name: Name
    condition: Expression
    refusal: Message | None
    span: Span


@frozen
class Let:
    """`let name = value`: a name for the rest of the block."""

    name: Name
    value: Expression
    span: Span


@frozen
class Var:
    """`var name: values or none = start`: a variable for the rest of the block."""

    name: Name
    values: Expression | None
    optional: bool
    start: Expression | None
    span: Span


@frozen
class Assign:
    """`target = value`, `add value to target` or `subtract value from target`: `=`, `+`, `-`."""

    operator: str
    target: Expression
    value: Expression
    span: Span


@frozen
class If:
    """`if condition:`. An `else if` is an `If` alone in `otherwise`."""

    condition: Expression
    then: Block
    otherwise: Block
    span: Span


@frozen
class Branches:
    """A chain of `else if` that is too long to nest. No arm has an `otherwise` of its own."""

    arms: tuple[If, ...]
    otherwise: Block
    span: Span


@frozen
class ForEach:
    """`for each name in source where condition:`."""

    name: Name
    source: Expression
    condition: Expression | None
    body: Block
    span: Span


@frozen
class Repeat:
    """`repeat:`, `repeat 3 times:` or `repeat until condition:`."""

    times: Expression | None
    until: Expression | None
    body: Block
    span: Span


@frozen
class TakeTurns:
    """`take turns from a skipping b until c:`, or with `once`, `take one turn each ...:`."""

    once: bool
    first: Expression | None
    skipping: Expression | None
    until: Expression | None
    body: Block
    span: Span


@frozen
class AtOnce:
    """`everyone at once:`: each seat goes through the block without waiting for the others."""

    body: Block
    span: Span


@frozen
class Chooser:
    """The start of any choice: `choose`, `may choose`, `seat chooses`, then perhaps `secretly`."""

    seat: Expression | None
    optional: bool
    secret: bool
    span: Span


@frozen
class ChooseAction:
    """`choose a, b otherwise c`: the fallbacks are offered only when no other move is legal."""

    chooser: Chooser
    actions: tuple[Name, ...]
    fallbacks: tuple[Name, ...]
    span: Span
    asking: Message | None = None
    passing: Message | None = None
    like: Name | None = None
    """With `as in name`, the step whose actions it offers. It then lists no `actions`."""
    actor: Expression | None = None
    """With `for seat`, the seat that is `me` in the action, while the chooser still chooses."""
    given: tuple[Parameter, ...] = ()
    """With `with card: cards`, what some of the actions' parameters are chosen from instead."""


@frozen
class ChooseValue:
    """`choose a: source, b: source where condition else "..."`. Its name is that of `a`."""

    chooser: Chooser
    parameters: tuple[Parameter, ...]
    condition: Expression | None
    refusal: Message | None
    span: Span
    asking: Message | None = None
    passing: Message | None = None
    label: Message | None = None


@frozen
class ChooseCards:
    """`choose name: amount different kind cards from zone worth total column else "..."`.

    In `ship cards` the one word before `cards` is read as `amount`, and the checker tells a kind
    from a number.
    """

    chooser: Chooser
    name: Name
    amount: Expression | None
    different: bool
    kind: Name | None
    zone: Expression
    total: Expression | None
    column: Name | None
    refusal: Message | None
    span: Span
    asking: Message | None = None
    passing: Message | None = None
    label: Message | None = None


@frozen
class Roll:
    """`roll die: 1..6`: chance picks a member of the source, each with equal odds."""

    name: Name
    source: Expression
    span: Span
    secret: bool = False
    """With `roll secretly`, only `me` sees the result, or nobody if there is no `me`."""


@frozen
class RollDice:
    """`roll die keeping faces`: rolls a variable, or each of a family, among all it can hold."""

    name: Name
    """That of the variable."""
    dice: Expression
    kept: Expression | None
    span: Span


@frozen
class Move:
    """`move what to target via places`, or `move every what to target`."""

    every: bool
    what: Expression
    target: Expression
    via: Expression | None
    span: Span
    face_down: bool | None = None
    """What a closing `face up` or `face down` says."""


@frozen
class Deal:
    """`deal amount from source to target face down as name`: from the top, or at random."""

    amount: Expression
    source: Expression
    target: Expression
    name: Name | None
    span: Span
    face_down: bool | None = None


@frozen
class Shuffle:
    """`shuffle zone`, or `shuffle zone into target`."""

    zone: Expression
    target: Expression | None
    span: Span


@frozen
class Flip:
    """`turn cards face up` or `turn cards face down`."""

    what: Expression
    face_down: bool
    span: Span


@frozen
class Show:
    """`show cards to seats`, or to everybody."""

    what: Expression
    audience: Expression | None
    span: Span


@frozen
class Say:
    """`say "..." to seats`, or to everybody."""

    message: Message
    audience: Expression | None
    span: Span


@frozen
class Discloses:
    """`discloses hand`: what the rest of the block gives away of these secrets is meant."""

    secrets: tuple[Name, ...]
    span: Span


@frozen
class Do:
    """`do procedure(arguments)`."""

    name: Name
    arguments: tuple[Expression, ...]
    span: Span


@frozen
class DoEffect:
    """`do effect of card`."""

    card: Expression
    span: Span


@frozen
class Cancel:
    """`cancel`: in a reaction, the procedure that it answers is not done."""

    span: Span


@frozen
class GoesNext:
    """`seat goes next`: who takes the turn after this one."""

    seat: Expression
    span: Span


@frozen
class AnotherTurn:
    """`seat gets another turn`: one more after this one, and then play goes on as it would have."""

    seat: Expression
    span: Span


@frozen
class Reverses:
    """`play reverses`: turns pass round the table the other way."""

    span: Span


@frozen
class DropsOut:
    """`seat drops out`: the seat takes no more turns."""

    seat: Expression
    span: Span


@frozen
class ComesBack:
    """`seat comes back`: a seat that has dropped out takes turns again."""

    seat: Expression
    span: Span


@frozen
class Undo:
    """`undo last move keeping names`: back to the position before the last finished action."""

    kept: tuple[Name, ...]
    span: Span


@frozen
class StartAgain:
    """`start again keeping names`: back to the first position, and to the top of the flow."""

    kept: tuple[Name, ...]
    span: Span


@frozen
class Stop:
    """`stop`: leave the innermost loop. `stop name`: leave the rule that the step is in."""

    span: Span
    rule: Name | None = None


@frozen
class Named:
    """`step name:`: a name for variants to use. Names given inside it last beyond it."""

    name: Name
    body: Block
    span: Span


@frozen
class Original:
    """`original`: in a variant, the steps that are being replaced."""

    span: Span


Step = (
    Require
    | Let
    | Var
    | Assign
    | If
    | Branches
    | ForEach
    | Repeat
    | TakeTurns
    | AtOnce
    | ChooseAction
    | ChooseValue
    | ChooseCards
    | Roll
    | RollDice
    | Move
    | Deal
    | Shuffle
    | Flip
    | Show
    | Say
    | Discloses
    | Do
    | DoEffect
    | Cancel
    | GoesNext
    | AnotherTurn
    | Reverses
    | DropsOut
    | ComesBack
    | Undo
    | StartAgain
    | Stop
    | Named
    | Original
)


def name_of(step: Step) -> Name | None:
    """The name by which a variant can reach a step."""
    match step:
        case Named() | Require() | Let() | Var() | ChooseCards() | Roll() | RollDice() | Deal():
            return step.name
        case ChooseValue():
            return step.parameters[0].name
    return None


def unmarked(block: Block) -> Block:
    """The steps without each `discloses`, which does nothing in play."""
    return tuple(step for step in block if not isinstance(step, Discloses))


def plays_again(step: object) -> bool:
    """Whether a step is `me goes next` or `me gets another turn`."""
    seat = step.seat if isinstance(step, GoesNext | AnotherTurn) else None
    return isinstance(seat, Name) and seat.text == "me"


def unnamed(block: Block) -> Iterator[Step]:
    """The steps as they are played, without the names that group them for variants."""
    for step in block:
        yield from unnamed(step.body) if isinstance(step, Named) else [step]
