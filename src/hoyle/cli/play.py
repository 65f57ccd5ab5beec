"""The commands for players: `play` at the terminal, and `replay` a saved game."""

import os
from contextlib import suppress
from typing import Annotated

import typer

import hoyle
from hoyle.cli import listing, options
from hoyle.cli.output import say, show_json


def play(
    game: Annotated[
        str | None,
        typer.Argument(metavar="[GAME]", help="A bundled game or a path. Without one, a menu."),
    ] = None,
    variants: options.With = None,
    settings: options.Set = None,
    limits: options.Limit = None,
    players: options.Players = None,
    seed: options.Seed = None,
    people: Annotated[
        list[str] | None,
        typer.Option(
            "--as",
            metavar="SEAT,SEAT",
            help="The seats that people take, or everybody, or nobody. [default: the first]",
        ),
    ] = None,
    lot: Annotated[
        bool, typer.Option("--lot", help="Draw by lot the seats that are in play, and yours.")
    ] = False,
    opponents: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="[SEAT=]BOT",
            help="The bot for the other seats, or for one. Repeatable. [default: search]",
        ),
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save here after every move.")
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="FILE", help="Go on with a saved game.")
    ] = None,
    language: options.Language = None,
    given: Annotated[
        str | None,
        typer.Option(metavar="FACTS", help="Begin at a position, in the words of an example."),
    ] = None,
) -> None:
    """Play at the terminal, against bots or each other."""
    from hoyle.cli.terminal import saving
    from hoyle.cli.terminal.seating import by_lot, seating
    from hoyle.cli.terminal.session import Session
    from hoyle.cli.terminal.turn import Quit, Turn

    if game and game.endswith(".json") and not resume:
        game, resume = None, game
    if resume and (game or variants or settings or players or lot):
        raise hoyle.UsageError("a save holds its game, variants, settings and players: give none")
    if resume and given is not None:
        raise hoyle.UsageError("a save holds its position: give --resume or --given, not both")
    if save and save != resume and os.path.lexists(save):
        raise hoyle.UsageError(f"{save} is there already: give a new name, or --resume it")
    if resume:
        begun = saving.open_save(resume, limits, language)
    elif name := game or _from_menu():
        rules = options.rules_from(name, variants, settings, limits, language)
        seats = options.players_from(players)
        if lot:
            seats, yours = by_lot(rules, seats, seed)
            people = people or [yours]
        begun = rules.new_game(seats, seed, given=given)
    else:
        return
    seated = seating(begun.seats, people or (), opponents or ())
    flags = [word for limit in limits or () for word in ("--limit", limit)]
    flags += ["--language", language] if language else []
    session = Session(begun, seated, seed, save or resume, autosave=save is not None, flags=flags)
    try:
        session.welcome()
        while seat := session.next_person():
            Turn(session, seat).take()
        session.finish()
    except Quit:
        session.leave(offer_to_save=True)
    except (EOFError, KeyboardInterrupt):
        say()
        session.leave(offer_to_save=False)


def _from_menu() -> str | None:
    from hoyle.cli.terminal.screen import ask

    games = listing.games()
    names = {str(number): game["name"] for number, game in enumerate(games, 1)}
    listing.show_rows([(f"{n:>2} {g['name']}", listing.blurb(g)) for n, g in enumerate(games, 1)])
    try:
        say()
        while (answer := ask("Which game? ").casefold()) not in ("quit", "exit"):
            if (name := names.get(answer, answer)) in names.values():
                return str(name)
            say((f"Type a number from 1 to {len(games)}, a game's name, or quit.", "red"))
    except (EOFError, KeyboardInterrupt):
        say()
    return None


def replay(
    file: Annotated[str, typer.Argument(metavar="SAVE", help="A saved game.")],
    seat: Annotated[
        str,
        typer.Option(
            "--as", metavar="SEAT", help="A seat, or spectator, or referee, who sees everything."
        ),
    ] = "spectator",
    whole: Annotated[
        bool, typer.Option("--all", help="Tell the whole game without waiting.")
    ] = False,
    limits: options.Limit = None,
    as_json: options.Json = False,
    language: options.Language = None,
) -> None:
    """Step through a saved game, as any seat."""
    from hoyle.cli.terminal import saving, screen, texts
    from hoyle.cli.terminal.picture import Picture
    from hoyle.cli.terminal.seating import seat_named
    from hoyle.cli.terminal.session import show_result
    from hoyle.cli.terminal.story import tell

    game = saving.open_save(file, limits, language)
    outsiders = {"spectator": None, "referee": hoyle.REFEREE}
    outside = seat in outsiders and seat not in game.seats
    viewer = outsiders[seat] if outside else seat_named(seat, game.seats, *outsiders)
    if as_json:
        show_json({"history": game.history(viewer), "view": game.view(viewer)})
        return
    words = game.rules.language
    picture, moments = Picture(game.rules.components(game.seats), words), list(game.replay())
    total = len(moments) - 1

    def show(first: int, last: int) -> None:
        """Tells some moves, and shows the position after them."""
        heading = texts.REPLAY_MOVE if last else texts.REPLAY_SET_UP
        say("\n", (words(heading, number=last, total=total), "bold"))
        events = (e for moment in moments[first : last + 1] for e in moment.last_events(viewer))
        screen.show(tell(game, events, picture.legend))
        view = moments[last].view(viewer)
        picture.hear(moments[last].last_events(viewer), afresh=True)
        screen.show([*picture.table(view, screen.columns()), *picture.own_cards(view)])
        if moments[last].over:
            show_result(game)

    opening = texts.AS_SEAT if not outside else texts.AS_REFEREE if viewer else texts.AS_SPECTATOR
    say((words(opening, game=game.rules.title, seat=picture.legend.phrase(str(viewer))), "bold"))
    at, help_ = 0, words(texts.REPLAY_HELP)
    if not whole:
        say((help_, "dim"))
        show(0, 0)
        # Where nobody is there to step through it, the rest is told at once.
        with suppress(EOFError):
            while (goal := _next_stop(screen.ask("replay> "), at, total, help_)) is not None:
                show(at := goal, goal)
            return
        say()
        if screen.is_attended() or at == total:
            return
    show(0 if whole else at + 1, total)


def _next_stop(answer: str, at: int, last: int, help_: str) -> int | None:
    match answer.casefold():
        case "q" | "quit" | "exit":
            return None
        case "" | "n" | "next":
            return at + 1 if at < last else None
        case "b" | "back":
            return max(at - 1, 0)
        case "e" | "end":
            return last
        case number if number.isdecimal() and len(number) < 10:
            return min(int(number), last)
    say((help_, "red"))
    return at
