"""`hoyle list`: the bundled games, or all that can be changed in one."""

import textwrap
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from rich.cells import cell_len

import hoyle
from hoyle.cli import options
from hoyle.cli.output import say, show_json, terminal
from hoyle.game.names import written

_HEADINGS = {
    "table": "Tables, with their rows and columns",
    "place": "Places",
    "lane": "Lanes",
    "piece": "Pieces",
    "zone": "Zones",
    "variable": "Variables, with what they hold",
    "definition": "Definitions",
    "action": "Actions, with their conditions and steps",
    "procedure": "Procedures, with their steps",
    "trigger": "Triggers, with their steps",
    "law": "Laws",
    "card": "Cards' blocks, with their texts",
    "effect": "Cards' effects, with their steps",
    "reaction": "Reactions, with their conditions and steps",
    "while": "Changes that hold while a card lies in a zone",
    "flow": "The flow, with its steps",
    "ending": "Endings",
    "invariant": "Invariants",
    "example": "Examples",
}
_SCRIPTED = ("action", "procedure", "trigger", "effect", "reaction", "flow")
_WIDEST_NAME = 32


def listing(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A bundled game, or a path.")
    ] = None,
    variants: options.With = None,
    settings: options.Set = None,
    limits: options.Limit = None,
    as_json: options.Json = False,
) -> None:
    """List the games, or one game's variants, settings and names."""
    if game is not None:
        described = _described(options.rules_from(game, variants, settings, limits))
        (show_json if as_json else _show_game)(described)
    elif variants or settings or limits:
        raise hoyle.UsageError("--with, --set and --limit need a game: hoyle list GAME")
    elif as_json:
        show_json({"games": games()})
    else:
        show_rows([(each["name"], blurb(each)) for each in games()], indent="")
        say(("\n`hoyle list GAME` shows what can be changed. `hoyle play GAME` plays.", "dim"))


def games() -> list[dict[str, Any]]:
    """The bundled games, read no further than is needed to describe them."""
    from hoyle.check.seating import seats_of
    from hoyle.variants import assemble

    rulesets = {name: assemble(name).ruleset for name in hoyle.bundled()}
    return [
        {
            "name": name,
            "title": ruleset.title,
            "text": ruleset.text,
            "players": seats_of(ruleset).players,
            "variants": hoyle.bundled_variants(name),
        }
        for name, ruleset in rulesets.items()
    ]


def blurb(game: dict[str, Any]) -> str:
    from hoyle.rulebook.headcount import headcount

    return f"{game['title']}, for {headcount(game['players'])}. {game['text']}".strip()


def show_rows(rows: Sequence[tuple[str, str]], indent: str = "  ") -> None:
    """Names in a column, each with its lines wrapped beside it, or under it if the name is long."""
    column = max((cell_len(n) for n, _ in rows if cell_len(n) <= _WIDEST_NAME), default=0) + 2
    room = max(terminal().width - column - len(indent), 30)
    margin = f"\n{indent}{' ' * column}"
    for name, words in rows:
        lines = (line for part in words.split("\n") for line in _wrapped(part, room))
        gap = " " * (column - cell_len(name)) if cell_len(name) <= _WIDEST_NAME else margin
        say(indent, (name, "bold"), gap if words else "", margin.join(lines))


def _wrapped(line: str, room: int) -> list[str]:
    return textwrap.wrap(line, room, break_on_hyphens=False)


def _described(rules: hoyle.Rules) -> dict[str, Any]:
    from attrs import asdict

    from hoyle.authoring import contents
    from hoyle.bundle import RULESETS
    from hoyle.variants.loader import Shelf

    shelf = Shelf(RULESETS)
    files = filter(None, (shelf.variant(rules.name, name) for name in shelf.variants(rules.name)))
    offered = {file.name: (file.tree.title, file.tree.text) for file in files}
    offered |= {variant.name: (variant.title, variant.text) for variant in rules.assembly.variants}
    return {
        "name": rules.name,
        "title": rules.title,
        "text": rules.assembly.ruleset.text,
        "players": rules.players,
        "seats": rules.seats,
        "variants": [
            {"name": name, "title": title, "text": text, "in_force": name in rules.variants}
            for name, (title, text) in offered.items()
        ],
        "settings": [asdict(setting) for setting in rules.outline.settings],
        "rules": [
            asdict(entry, recurse=False, filter=lambda field, _: field.name != "span")
            | {"steps": list(map(asdict, entry.steps))}
            | {"file": entry.span.source.name, "line": entry.span.line}
            for entry in contents(rules.assembly.ruleset)
        ],
    }


def _show_game(game: dict[str, Any]) -> None:
    say(textwrap.fill(blurb(game), terminal().width))
    sections = {
        "Variants, for --with": [
            (each["name"], f"{'In force. ' * each['in_force']}{each['text'] or each['title']}")
            for each in game["variants"]
        ],
        "Settings, for --set": [
            (f"{each['name']}={written(each['value'])}", f"{each['text']} ({each['choices']})")
            for each in game["settings"]
        ],
    }
    for heading, rows in sections.items():
        if rows:
            say("\n", (heading, "bold underline"))
            show_rows([(name, words.strip()) for name, words in rows])
    for kind, heading in _HEADINGS.items():
        if rules := [rule for rule in game["rules"] if rule["kind"] == kind]:
            say("\n", (heading, "bold underline"))
            if kind in _SCRIPTED:
                _show_scripts(rules)
            else:
                show_rows([(rule["name"], _details(rule)) for rule in rules])


def _details(rule: dict[str, Any]) -> str:
    """What the rule is, and then on a line of its own its sentence."""
    lists = {"rows": rule["parts"], "columns": rule["columns"]}
    lines = [
        rule["form"],
        *(f"{word}: {', '.join(names)}" for word, names in lists.items() if names),
    ]
    return "\n".join(filter(None, [*lines, rule["text"] and f'"{rule["text"]}"']))


def _show_scripts(rules: Sequence[dict[str, Any]]) -> None:
    """Each rule's first line and sentence, and under them a row for each named step."""
    steps = [step for rule in rules for step in rule["steps"]]
    names, sorts = (max((cell_len(s[key]) for s in steps), default=0) for key in ("name", "kind"))
    names, width = min(names, _WIDEST_NAME), terminal().width
    margin = " " * (names + sorts + 8)
    for rule in rules:
        say("  ", (rule["form"], "bold"))
        for line in _wrapped(rule["text"] and f'"{rule["text"]}"', max(width - 4, 30)):
            say("    ", (line, "dim"))
        for step in rule["steps"]:
            name = step["name"] + " " * (names - cell_len(step["name"]))
            lines = f"\n{margin}".join(_wrapped(step["line"], max(width - len(margin), 30)))
            say("    ", (name, "cyan"), "  ", (step["kind"].ljust(sorts), "dim"), "  ", lines)
