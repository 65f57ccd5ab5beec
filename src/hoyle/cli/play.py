"""The commands for players: `play` at the terminal, and `replay` a saved game."""

import os
from contextlib import suppress
from typing import Annotated

import typer

import hoyle
from hoyle.cli import listing, options
from hoyle.cli.output import say, show_json

_REPLAY_HELP = "Enter goes on, b goes back, a number goes to that move, e to the end, and q leaves."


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
) -> None:
    """Play at the terminal, against bots or each other."""
    from hoyle.cli.terminal import saving
    from hoyle.cli.terminal.seating import seating
    from hoyle.cli.terminal.session import Session
    from hoyle.cli.terminal.turn import Quit, Turn

    if game and game.endswith(".json") and not resume:
        game, resume = None, game
    if resume and (game or variants or settings or players):
        raise hoyle.UsageError("a save holds its game, variants, settings and players: give none")
    if save and save != resume and os.path.lexists(save):
        raise hoyle.UsageError(f"{save} is there already: give a new name, or --resume it")
    if resume:
        begun = saving.open_save(resume, limits)
    elif name := game or _from_menu():
        rules = options.rules_from(name, variants, settings, limits)
        begun = rules.new_game(options.players_from(players), seed)
    else:
        return
    seated = seating(begun.seats, people or (), opponents or ())
    session = Session(
        begun, seated, seed, save or resume, autosave=save is not None, limits=limits or ()
    )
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
) -> None:
    """Step through a saved game, as any seat."""
    from hoyle.cli.terminal import saving, screen
    from hoyle.cli.terminal.picture import Picture
    from hoyle.cli.terminal.seating import seat_named
    from hoyle.cli.terminal.session import show_result
    from hoyle.cli.terminal.story import tell

    game = saving.open_save(file, limits)
    outsiders = {"spectator": None, "referee": hoyle.REFEREE}
    outside = seat in outsiders and seat not in game.seats
    viewer = outsiders[seat] if outside else seat_named(seat, game.seats, *outsiders)
    if as_json:
        show_json({"history": game.history(viewer), "view": game.view(viewer)})
        return
    picture, moments = Picture(game.rules.components(game.seats)), list(game.replay())

    def show(first: int, last: int) -> None:
        """Tells some moves, and shows the position after them."""
        say("\n", (f"Move {last} of {game.moves_made}" if last else "The set-up", "bold"))
        events = (e for moment in moments[first : last + 1] for e in moment.last_events(viewer))
        screen.show(tell(events, picture.legend))
        view = moments[last].view(viewer)
        screen.show([*picture.table(view, screen.columns()), *picture.own_cards(view)])
        if moments[last].over:
            show_result(game)

    say((f"{game.rules.title}, as {f'the {seat}' if outside else viewer} saw it.", "bold"))
    at = 0
    if not whole:
        say((_REPLAY_HELP, "dim"))
        show(0, 0)
        # Where nobody is there to step through it, the rest is told at once.
        with suppress(EOFError):
            while (goal := _next_stop(screen.ask("replay> "), at, game.moves_made)) is not None:
                show(at := goal, goal)
            return
        say()
        if screen.is_attended() or at == game.moves_made:
            return
    show(0 if whole else at + 1, game.moves_made)


def _next_stop(answer: str, at: int, last: int) -> int | None:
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
    say((_REPLAY_HELP, "red"))
    return at
