"""The command for translators: `texts`."""

import io
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

import hoyle
from hoyle.cli import options
from hoyle.cli.output import say
from hoyle.errors import printable
from hoyle.wording import Text, loader, verb
from hoyle.wording.catalogue import ENGINE_ACTIONS


def own_texts() -> list[Text]:
    """The texts of the engine and of each front end."""
    from hoyle.cli.terminal import texts as terminal
    from hoyle.drawing import texts as drawing
    from hoyle.rulebook import texts as book
    from hoyle.wording import page
    from hoyle.wording import texts as engine

    return [
        *engine.TEXTS,
        *(verb(action).text for action in ENGINE_ACTIONS),
        *terminal.TEXTS,
        *drawing.TEXTS,
        *book.TEXTS,
        *page.TEXTS,
    ]


def texts(
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="[GAME]", help="A bundled game or a path. Without one, only Hoyle's own texts."
        ),
    ] = None,
    variants: options.With = None,
    settings: options.Set = None,
    limits: options.Limit = None,
    language: Annotated[
        str,
        typer.Option(metavar="CODE", help="The language, such as sv. A bundled one is filled in."),
    ] = "",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a file, or bring it up to date."
        ),
    ] = None,
    only_new: Annotated[
        bool,
        typer.Option(
            "--only-new", help="Only what the last rule file adds to Hoyle and to the other files."
        ),
    ] = False,
) -> None:
    """Write every text that a player can meet, as a PO file to translate."""
    from hoyle.game.saves import write
    from hoyle.game.texts import texts_of
    from hoyle.wording import po
    from hoyle.wording.extraction import merged

    if not re.fullmatch("([a-z]{2,3}([_-][A-Za-z]{2,4})?)?", language):
        raise hoyle.UsageError(
            "--language takes a code here, such as sv; the PO file goes after -o"
        )
    if output and output.suffix not in (".po", ".pot"):
        raise hoyle.UsageError(f"{output} is no name for a PO file; end it in .po")
    if not game and (variants or settings or only_new):
        raise hoyle.UsageError("give the game whose texts are wanted")
    earlier = loader.read_file(output) if output and output.exists() else None
    if earlier:
        po.read(earlier)
        language = po.entries(earlier).metadata.get("Language") or language
    code = re.split("[_-]", language)[0]
    wanted, files = own_texts(), loader.bundled_files(code, "", ())
    if game:
        rules = options.rules_from(game, variants, settings, limits)
        files = loader.bundled_files(code, rules.name, rules.variants)
        wanted = [*texts_of(rules), *([] if only_new else wanted)]
        if only_new and rules.variants:
            assembly = rules.assembly.with_only(rules.variants[:-1], rules.limits)
            before = texts_of(hoyle.Rules(assembly, {}, rules.limits))
            known = {(text.key, text.template) for text in before}
            wanted = [text for text in wanted if (text.key, text.template) not in known]
    file = merged(wanted, language, earlier, [*map(loader.read_file, files)])
    if output:
        write(output, str(file))
        done, doubtful = len(file.translated_entries()), len(file.fuzzy_entries())
        left = len(file.untranslated_entries())
        say(f"Wrote {output}: {done} translated, {doubtful} to check, {left} to do.")
        return
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    say("\n".join(map(printable, str(file).splitlines())))
