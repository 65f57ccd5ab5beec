"""The game loop: bots move, people are asked, and each is shown the events that they saw."""

import random
import shlex
from collections.abc import Sequence
from contextlib import suppress

from rich.text import Text

from hoyle import Event, Game, Move, SaveError, bots
from hoyle.cli.output import reader_has_left, say
from hoyle.cli.terminal import saving, screen, texts
from hoyle.cli.terminal.picture import Picture
from hoyle.cli.terminal.seating import Seating
from hoyle.cli.terminal.story import tell
from hoyle.core.texts import Text as Wording
from hoyle.core.visibility import EventKind
from hoyle.game import setup_of
from hoyle.wording import noun

_WITHOUT_WINNER = {"drawn": texts.DRAWN, "lost": texts.LOST, "scored": texts.SCORED}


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
        flags: Sequence[str] = (),
    ) -> None:
        self.game = game
        self.seating = seating
        self.components = game.rules.components(game.seats)
        self.words = game.rules.language
        self.picture = Picture(self.components, self.words)
        self.shared = len(seating.people) > 1 and setup_of(game).views.has_secrets
        self.onlooker = seating.people[0] if len(seating.people) == 1 else None
        self._random = random.Random(seed)
        self._bots = {seat: self.new_bot(name) for seat, name in seating.bots.items()}
        self._path, self._autosave = path, autosave
        self._flags = flags
        """The other flags that it takes to go on with the game."""
        self._saved = True
        viewers = {self.onlooker, *(seating.people if self.shared else ())}
        self._untold = {viewer: list(game.last_events(viewer)) for viewer in viewers}
        self.picture.hear(game.last_events(self.onlooker))
        if autosave:
            self.save()

    def new_bot(self, name: str) -> bots.Bot:
        return bots.make(name, seed=self._random.getrandbits(63))

    def welcome(self) -> None:
        rules, legend, words = self.game.rules, self.picture.legend, self.words
        heading, about = rules.title, rules.about()
        if titles := [variant["title"] for variant in about["variants"]]:
            heading = words(texts.WITH_VARIANTS, game=heading, variants=words.listed(titles))
        person = words(texts.YOU if self.onlooker else texts.A_PERSON)
        seats = [
            Text.assemble(*legend.seat(seat), f" ({self.seating.bots.get(seat, person)})")
            for seat in self.game.seats
        ]
        lines = [
            Text(heading, "bold"),
            *(Text(each["text"]) for each in (about, *about["variants"])),
        ]
        screen.show(
            [*filter(None, lines), Text(f"{words(texts.PLAYING)} ") + Text(", ").join(seats)]
        )
        if self.seating.people:
            say((words(texts.WELCOME), "dim"))
        if self.shared and not screen.can_hide():
            say((words(texts.CANNOT_HIDE), "yellow"))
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
        self._note_step()

    def resign(self, seat: str) -> None:
        self.game.resign(seat)
        self._note_step()

    def agrees(self, question: Wording) -> bool:
        """Asks a question of yes or no."""
        answer = screen.ask(f"{self.words(question)} ").casefold()
        return answer.startswith(("y", self.words(texts.YES).casefold()))

    def _note_step(self) -> None:
        for viewer, events in self._untold.items():
            events += self.game.last_events(viewer)
        self.picture.hear(self.game.last_events(self.onlooker))
        self._changed()

    def tell(self, viewer: str | None, leave_open_turn: bool = False) -> None:
        """Prints a viewer's new events, but with `leave_open_turn`, not those of the last turn."""
        events = self._untold[viewer if self.shared else self.onlooker]
        starts = [index for index, event in enumerate(events) if event.kind == EventKind.TURN]
        end = starts[-1] if leave_open_turn and starts else len(events)
        screen.show(tell(self.game, events[:end], self.picture.legend))
        del events[:end]

    def take_back(self, seat: str) -> Move:
        """Undoes a person's latest move, and the bots' answers, if each could be taken back."""
        game = self.game.copy()
        while game.moves_made:
            mover = game.copy().undo().seat
            if self.shared and mover != seat:
                raise self.words.say(texts.NOT_OWN_MOVE).refusing("take_back")
            if mover not in game.seats or not game.can_take_back(mover):
                raise self.words.say(texts.TOO_LATE).refusing("take_back")
            move = game.take_back(mover)
            if mover in self.seating.people:
                self.game = game
                self.picture.hear(game.last_events(self.onlooker), afresh=True)
                told = self.words(texts.TAKES_BACK, seat=self.picture.legend.phrase(mover))
                for events in self._untold.values():
                    events.append(Event(EventKind.SAY, "", told))
                self._changed()
                return move
        raise self.words.say(texts.NOT_MOVED).refusing("take_back")

    def save(self, path: str | None = None) -> str:
        """Saves the game, and gives the command that takes it up again."""
        path = path or self._path or saving.unused_name(self.game)
        saving.save(self.game, path)
        self._path, self._saved = path, True
        flags = "".join(f" {shlex.quote(flag)}" for flag in self._flags)
        return f"hoyle play --resume {shlex.quote(path)} {self.seating.flags()}{flags}"

    def finish(self) -> None:
        """Shows the end."""
        self.tell(self.onlooker)
        say()
        screen.show(self.picture.table(self.game.view(self.onlooker), screen.columns()))
        show_result(self.game)

    def leave(self, offer_to_save: bool) -> None:
        """Leaves a game that is not over, and offers to save it."""
        if self._autosave and self._saved:
            say(self.words(texts.ALREADY_SAVED, command=self.save()))
        elif offer_to_save and not self._saved and screen.is_attended():
            with suppress(EOFError, KeyboardInterrupt):
                if self.agrees(texts.SAVE_FIRST):
                    say(self.words(texts.SAVED_ON_LEAVING, command=self.save()))
        say(self.words(texts.GOODBYE))

    def _changed(self) -> None:
        self._saved = False
        if self._autosave:
            try:
                self.save()
            except SaveError as error:
                self._autosave = False
                say((self.words(texts.NOT_SAVING, error=str(error)), "red"))

    def _chance_move(self) -> Move:
        """A random outcome, for a game that was saved with `chance="manual"`."""
        moves = self.game.legal_moves()
        return self._random.choices(moves, [float(move.probability or 0) for move in moves])[0]


def show_result(game: Game) -> None:
    """How it ended, with the scores if they say more than that."""
    words = game.rules.language
    winners = words.listed([noun(seat, seat) for seat in game.winners])
    won = texts.WINS if len(game.winners) == 1 else texts.WIN
    text = _WITHOUT_WINNER.get(game.result or "", won)
    say((words(text, seat=winners, seats=winners), "bold green"))
    if game.result == "scored" or any(abs(score) > 1 for score in game.scores.values()):
        ranked = sorted(game.scores.items(), key=lambda pair: -pair[1])
        scores = (f"{words(noun(seat, seat).text)} {score}" for seat, score in ranked)
        say(words(texts.SCORES, scores=", ".join(scores)))
