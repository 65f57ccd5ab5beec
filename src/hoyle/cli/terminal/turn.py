"""The prompt at which one person types moves and commands."""

import os
from collections.abc import Callable, Sequence

from rich.text import Text

from hoyle import HoyleError, IllegalMove, Move, UsageError, bots
from hoyle.cli.output import say
from hoyle.cli.terminal import screen, texts
from hoyle.cli.terminal.menu import Menu, meant
from hoyle.cli.terminal.outcomes import Outcomes
from hoyle.cli.terminal.picture import View, described, in_words
from hoyle.cli.terminal.session import Session
from hoyle.errors import nearest
from hoyle.game.move_parsing import folded, split
from hoyle.wording import verb


def _bare(name: str) -> tuple[str, ...]:
    return folded(split(name.replace("_", " ")))


class Quit(Exception):
    """The person has asked to leave."""


class Turn:
    """Asks one person for moves, for as long as nobody else needs the screen."""

    def __init__(self, session: Session, seat: str) -> None:
        self._session = session
        self._seat = seat
        self._words = session.words
        self._name = session.picture.legend.phrase(seat)
        self._board: list[Text] = []
        self._standings: list[Text] = []
        self._texts: list[Text] = []
        self._commands: dict[str, Callable[[str], None]] = {
            "help": lambda _: say(self._words(texts.HELP)),
            "?": lambda _: say(self._words(texts.HELP)),
            "hint": self._hint,
            "undo": self._undo,
            "look": self._look,
            "card": self._card,
            "cards": self._card,
            "rules": self._rules,
            "save": self._save,
            "resign": self._resign,
            "quit": self._quit,
            "exit": self._quit,
        }

    def take(self) -> None:
        if not self._session.shared:
            self._decide_while_asked()
            return
        say()
        answer = screen.ask(f"{self._words(texts.PASS_TO, seat=self._name)} ")
        if answer.casefold() in ("quit", "exit"):
            raise Quit
        with screen.private():
            self._decide_while_asked()

    def _decide_while_asked(self) -> None:
        session = self._session
        while self._seat in session.game.to_move:
            session.tell(self._seat)
            self._offer(session.game.legal_moves(self._seat))
            game, made = session.game, session.game.moves_made
            while session.game is game and game.moves_made == made:
                try:
                    self._handle(screen.ask(f"{self._name.words('')}> "))
                except IllegalMove as refusal:
                    plain = refusal.rule in ("unknown_move", "take_back")
                    source = "" if plain else str(refusal).removeprefix(refusal.message)
                    screen.show([Text.assemble((refusal.message, "red"), (source, "dim"))])
                except HoyleError as error:
                    say((str(error), "red"))

    def _offer(self, moves: Sequence[Move]) -> None:
        """Shows the moves, under whatever has changed since this person last saw it."""
        session, columns = self._session, screen.columns()
        picture = session.picture
        view: View = session.game.view(self._seat)
        self._outcomes = Outcomes(session.game, view, picture.legend)
        self._narrow(moves)
        say()
        captures = self._outcomes.captures(moves)
        if (board := picture.board(view, columns, None, captures)) != self._board:
            self._board = board
            screen.show(picture.board(view, columns, self._menu.hints(), captures))
        standings = picture.standings(view)
        screen.show(line for line in standings if line not in self._standings)
        self._standings = standings
        prompt = view["prompt"]["text"]
        heading = Text(self._words(texts.TO_MOVE, seat=self._name))
        heading.highlight_words([self._name.words("")], picture.legend.style(self._seat))
        heading += Text.assemble(" ", (prompt, "bold"))
        screen.show([*picture.piles(view), *picture.own_cards(view)])
        self._explain(picture.held(view))
        screen.show([heading, *self._menu.lines(columns, prompt)])
        possible = {move.action for move in moves} | {"pass", "done"}
        if barred := [verb(a, a) for a in view["prompt"]["actions"] if a not in possible]:
            screen.show(
                [Text(self._words(texts.BARRED, actions=self._words.listed(barred)), "dim")]
            )

    def _narrow(self, moves: Sequence[Move]) -> None:
        self._shown = moves
        self._menu = Menu(moves, self._session.components, self._words, self._outcomes.note)

    def _explain(self, held: Sequence[str] = ()) -> None:
        """Shows what the cards in hand and on the menu do, once in a turn."""
        lines = self._session.picture.texts([*held, *self._menu.cards()])
        new = [line for line in lines if line not in self._texts]
        screen.show(new)
        self._texts = [*self._texts, *new]

    def _handle(self, line: str) -> None:
        session, game = self._session, self._session.game
        word, _, rest = line.partition(" ")
        command = self._commands.get(word.casefold().removeprefix("/"))
        legal = game.legal_moves(self._seat)
        if command and all(move.action.casefold() != word.casefold() for move in legal):
            command(rest.strip())
            return
        if not line:
            self._offer(legal)
            return
        if line.isdecimal():
            entry = self._menu.numbered.get(int(line)) if len(line) <= 6 else None
            if entry is None:
                raise self._unlisted(line)
            moves: Sequence[Move] = entry.moves
        else:
            moves = meant(line, game, self._seat, self._shown, session.picture.legend)
        if len(moves) == 1:
            session.play(moves[0])
            return
        self._narrow(moves)
        self._explain()
        screen.show(self._menu.lines(screen.columns(), moves[0].description))
        say((self._words(texts.WHICH_ONE), "dim"))

    def _unlisted(self, number: str) -> HoyleError:
        """The error for a number not on the menu: a rule's refusal, if the moves are numbers."""
        numbered = self._menu.numbered
        move = self._menu.unlisted(number)
        if move and (refusal := self._session.game.why_not(move, self._seat)):
            return refusal
        return UsageError(self._words(texts.UNLISTED, first=min(numbered), last=max(numbered)))

    def _hint(self, _: str) -> None:
        move = bots.ask(self._session.new_bot(bots.DEFAULT), self._session.game, self._seat)
        numbers = [n for n, entry in self._menu.numbered.items() if move in entry.moves]
        places = (f" ({self._words(texts.NUMBER, number=number)})" for number in numbers)
        say(f"{self._words(texts.HINT)} ", (str(move), "bold"), *places)

    def _undo(self, _: str) -> None:
        self._session.take_back(self._seat)

    def _look(self, name: str) -> None:
        game = self._session.game
        if not name:
            self._board = self._standings = self._texts = []
            self._offer(game.legal_moves(self._seat))
            return
        picture, view = self._session.picture, game.view(self._seat)
        legend, zones = picture.legend, view["zones"]
        wanted = f"{name.casefold().replace(' ', '.')}."
        if not (found := [zone for zone in zones if f"{zone.casefold()}.".startswith(wanted)]):
            known = ", ".join(dict.fromkeys(legend.names[zone]["base"] for zone in zones)) or "none"
            raise UsageError(self._words(texts.NO_ZONE, typed=name, zones=known))
        for zone in found:
            screen.show([Text(f"{in_words(zone, legend)}: {picture.contents(zone, view)}")])
        screen.show(picture.texts(card["name"] for zone in found for card in zones[zone]["cards"]))

    def _card(self, name: str) -> None:
        picture, wanted = self._session.picture, _bare(name)
        cards = picture.cards
        if not name:
            screen.show(picture.texts(cards) or [Text(self._words(texts.NO_TEXTS))])
        elif found := [c for c in cards if wanted in map(_bare, (c, picture.legend.word(c)))]:
            screen.show(described(cards[card], picture.legend) for card in found)
        else:
            near = nearest(name, cards)
            text = texts.NO_CARD_NEAR if near else texts.NO_CARD
            raise UsageError(self._words(text, typed=name, near=near))

    def _rules(self, name: str) -> None:
        from hoyle.rulebook import reference

        game = self._session.game
        screen.show(map(Text, reference(game.rules, game.seats, name)))

    def _save(self, path: str) -> None:
        path = os.path.expanduser(path.strip("\"'"))
        say(self._words(texts.SAVED, command=self._session.save(path)))

    def _resign(self, _: str) -> None:
        if not screen.is_attended() or self._session.agrees(texts.RESIGN_SURE):
            self._session.resign(self._seat)

    def _quit(self, _: str) -> None:
        raise Quit
