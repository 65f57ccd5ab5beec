"""Lets pytest collect `.rules` files. Each of a file's own examples is a test.

pytest loads this in every project of an environment, so the rest of Hoyle's tools are imported
only once there is a rule file to collect.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytest

import hoyle
from hoyle.syntax import changes, rules
from hoyle.variants.loader import File, Shelf


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("hoyle_rules", "collect .rules files only from these paths", type="paths")
    parser.addini("hoyle_games", "random games to play for each .rules file", default="0")
    strict = "fail a variant that changes an example without naming it after `overturns`"
    parser.addini("hoyle_strict", f"{strict}, under these paths", type="paths")
    parser.getgroup("hoyle").addoption("--hoyle-strict", action="store_true", help=strict)
    parser.getgroup("hoyle").addoption(
        "--hoyle-games", type=int, metavar="N", help="random games to play for each .rules file"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".rules":
        return None
    only = parent.config.getini("hoyle_rules")
    if not only or _is_under(file_path, only) or parent.session.isinitpath(file_path):
        return RuleFile.from_parent(parent, path=file_path)
    return None


class RuleFile(pytest.File):
    """A game or a variant. A mistake in it fails its own tests, and lets all others run."""

    def collect(self) -> Iterator[pytest.Item]:
        test = partial(RuleTest.from_parent, self)
        try:
            file = _opened(self.path)
            examples = [rule for rule in _rules_in(file) if isinstance(rule, rules.Example)]
            is_variant = isinstance(file.tree, changes.Variant)
        except hoyle.HoyleError:
            examples, is_variant = [], False
        yield test(name="loads", line=1, run=self._check)
        for name in (example.name for example in examples):
            yield test(name=name.text, line=name.span.line, run=partial(self._example, name.text))
        strict = _is_under(self.path, self.config.getini("hoyle_strict"))
        if is_variant and (strict or self.config.getoption("hoyle_strict")):
            yield test(name="inherited examples", line=1, run=self._inherited_examples)
        games = self.config.getoption("hoyle_games")
        if games := int(self.config.getini("hoyle_games")) if games is None else games:
            yield test(name="random games", line=1, run=partial(self._random_games, games))

    @cached_property
    def _rules(self) -> hoyle.Rules:
        return hoyle.load(self.path, _neighbours(self.path))

    def _check(self) -> object:
        for count in self._rules.players:
            self._rules.setup(count)
        return None

    def _example(self, name: str) -> object:
        from hoyle.authoring import examples_of, run_example

        example = next(each for each in examples_of(self._rules) if each.name.text == name)
        result = run_example(self._rules, example)
        return None if result.status == "passed" else result

    def _inherited_examples(self) -> object:
        from hoyle.authoring import examples_of, run_example

        inherited = (e for e in examples_of(self._rules) if Path(e.span.source.name) != self.path)
        named = {name.text for name in self._rules.assembly.overturned()}
        results = (run_example(self._rules, e) for e in inherited if e.name.text not in named)
        return "\n\n".join(f"{r.verdict}\n{r}" for r in results if r.fails(strict=True)) or None

    def _random_games(self, games: int) -> object:
        from hoyle.authoring import random_games

        return random_games(self._rules, games).finding


class RuleTest(pytest.Item):
    """`run` gives what went wrong, or `None`."""

    def __init__(self, *, line: int, run: Callable[[], object], **rest: Any) -> None:
        super().__init__(**rest)
        self._line = line
        self._run = run

    def runtest(self) -> None:
        try:
            wrong = self._run()
        except hoyle.HoyleError as error:
            wrong = error
        if wrong is not None:
            pytest.fail(str(wrong), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, f"{self.path.name}: {self.name}"


def _is_under(file: Path, folders: list[Path]) -> bool:
    return any(file.resolve().is_relative_to(folder.resolve()) for folder in folders)


def _opened(path: Path) -> File:
    return Shelf(None).open_game(path)


def _rules_in(file: File) -> list[rules.Rule]:
    if isinstance(file.tree, rules.Ruleset):
        return list(file.tree.rules)
    return [c.rule for c in file.tree.changes if isinstance(c, changes.Add | changes.Replace)]


def _neighbours(path: Path) -> list[Path]:
    """The files that a variant names, where they lie beside it, or its game one folder up."""
    beside = {other.stem: other for other in path.parent.glob("*.rules")}
    games = {other.stem: other for other in path.parent.parent.glob("*.rules")} | beside
    found = [path]
    for file in found:
        if isinstance(tree := _opened(file).tree, changes.Variant):
            named = [games.get(tree.game.text), *(beside.get(n.text) for n in tree.builds_on)]
            found += [other for other in dict.fromkeys(named) if other and other not in found]
    return found[1:]
