"""The game loop: bots move, people are asked, and each is shown the events that they saw."""

import random
import shlex
from collections.abc import Sequence
from contextlib import suppress

from rich.text import Text

from hoyle import Event, Game, IllegalMove, Move, SaveError, bots
from hoyle.cli.output import reader_has_left, say
from hoyle.cli.terminal import saving, screen
from hoyle.cli.terminal.picture import Picture
from hoyle.cli.terminal.seating import Seating
from hoyle.cli.terminal.story import tell
from hoyle.core.visibility import EventKind
from hoyle.game import setup_of
from hoyle.game.names import listed

_WITHOUT_WINNER: dict[str | None, str] = {
    "drawn": "it is a draw",
    "lost": "the game is lost",
    "scored": "it ends with a score",
}


class Session:
    """One game, with its people and bots.

    The open screen tells the story as its `onlooker` sees it. That is the one person, unless people
    share the terminal: then it is a spectator, and each takes their turn on a private screen.
    """

    def __init__(
        self,
        game: Game,
        seating: Seating,
        seed: int | None,
        path: str | None,
        autosave: bool,
        limits: Sequence[str] = (),
    ) -> None:
        self.game = game
        self.seating = seating
        self.components = game.rules.components(game.seats)
        self.picture = Picture(self.components)
        self.shared = len(seating.people) > 1 and setup_of(game).views.has_secrets
        self.onlooker = seating.people[0] if len(seating.people) == 1 else None
        self._random = random.Random(seed)
        self._bots = {seat: self.new_bot(name) for seat, name in seating.bots.items()}
        self._path, self._autosave = path, autosave
        self._limits = limits
        self._saved = True
        viewers = {self.onlooker, *(seating.people if self.shared else ())}
        self._untold = {viewer: list(game.last_events(viewer)) for viewer in viewers}
        if autosave:
            self.save()

    def new_bot(self, name: str) -> bots.Bot:
        return bots.make(name, seed=self._random.getrandbits(63))

    def welcome(self) -> None:
        rules, legend = self.game.rules, self.picture.legend
        house = f", with {listed(rules.variants)}" if rules.variants else ""
        person = "you" if self.onlooker else "a person"
        seats = [
            Text.assemble(*legend.seat(seat), f" ({self.seating.bots.get(seat, person)})")
            for seat in self.game.seats
        ]
        lines = [Text(f"{rules.title}{house}", "bold"), Text(rules.assembly.ruleset.text)]
        screen.show([*filter(None, lines), Text("Playing: ") + Text(", ").join(seats)])
        if self.seating.people:
            say(("Type a move or its number. `help` lists the commands.", "dim"))
        if self.shared and not screen.can_hide():
            say(("This is no terminal that can be wiped, so hands will stay in sight.", "yellow"))
        say()

    def next_person(self) -> str | None:
        """Lets the bots play, and gives the person who is then to move, if the game goes on."""
        game = self.game
        while not game.over and not reader_has_left():
            seat = next((s for s in game.to_move if s not in self.seating.people), None)
            if seat is None:
                self.tell(self.onlooker)
                return game.to_move[0]
            self.play(
                bots.ask(self._bots[seat], game, seat)
                if seat in self._bots
                else self._chance_move()
            )
            if seat not in game.to_move:
                self.tell(self.onlooker, leave_open_turn=True)
        return None

    def play(self, move: Move) -> None:
        self.game.play(move)
        for viewer, events in self._untold.items():
            events += self.game.last_events(viewer)
        self._changed()

    def tell(self, viewer: str | None, leave_open_turn: bool = False) -> None:
        """Prints a viewer's new events, but with `leave_open_turn`, not those of the last turn."""
        events = self._untold[viewer if self.shared else self.onlooker]
        starts = [index for index, event in enumerate(events) if event.kind == EventKind.TURN]
        end = starts[-1] if leave_open_turn and starts else len(events)
        screen.show(tell(events[:end], self.picture.legend))
        del events[:end]

    def take_back(self, seat: str) -> Move:
        """Undoes a person's latest move, and the bots' answers, if each could be taken back."""
        game = self.game.copy()
        while game.moves_made:
            mover = game.copy().undo().seat
            if self.shared and mover != seat:
                raise IllegalMove("take_back", "You can take back only your own latest move.")
            if mover not in game.seats or not game.can_take_back(mover):
                reason = "Chance has fallen since, or something hidden may have been shown."
                raise IllegalMove("take_back", f"That cannot be taken back. {reason}")
            move = game.take_back(mover)
            if mover in self.seating.people:
                self.game = game
                for events in self._untold.values():
                    events.append(Event(EventKind.SAY, "", f"{mover} takes a move back."))
                self._changed()
                return move
        raise IllegalMove("take_back", "You have not moved yet.")

    def save(self, path: str | None = None) -> str:
        """Saves the game, and gives the command that takes it up again."""
        path = path or self._path or saving.unused_name(self.game)
        saving.save(self.game, path)
        self._path, self._saved = path, True
        limits = "".join(f" --limit {shlex.quote(limit)}" for limit in self._limits)
        return f"hoyle play --resume {shlex.quote(path)} {self.seating.flags()}{limits}"

    def finish(self) -> None:
        """Shows the end."""
        self.tell(self.onlooker)
        say()
        screen.show(self.picture.table(self.game.view(self.onlooker), screen.columns()))
        show_result(self.game)

    def leave(self, offer_to_save: bool) -> None:
        """Leaves a game that is not over, and offers to save it."""
        if self._autosave and self._saved:
            say(f"The game is saved. To go on: {self.save()}")
        elif offer_to_save and not self._saved and screen.is_attended():
            with suppress(EOFError, KeyboardInterrupt):
                if screen.ask("Save the game first? [y/N] ").casefold().startswith("y"):
                    say(f"Saved. To go on: {self.save()}")
        say("Goodbye.")

    def _changed(self) -> None:
        self._saved = False
        if self._autosave:
            try:
                self.save()
            except SaveError as error:
                self._autosave = False
                say((f"No longer saving after each move: {error}", "red"))

    def _chance_move(self) -> Move:
        """A random outcome, for a game that was saved with `chance="manual"`."""
        moves = self.game.legal_moves()
        return self._random.choices(moves, [float(move.probability or 0) for move in moves])[0]


def show_result(game: Game) -> None:
    """How it ended, with the scores if they say more than that."""
    winners = game.winners
    won = f"{listed(winners)} win{'s' * (len(winners) == 1)}"
    say((f"Game over: {_WITHOUT_WINNER.get(game.result, won)}.", "bold green"))
    if game.result == "scored" or any(abs(score) > 1 for score in game.scores.values()):
        ranked = sorted(game.scores.items(), key=lambda pair: -pair[1])
        say("Scores: ", ", ".join(f"{seat} {score}" for seat, score in ranked))
