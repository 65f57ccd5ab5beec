"""Runs every code block of the README and the docs. The blocks of a page share one folder."""

import re
import shlex
import subprocess
import sys
import textwrap
from contextlib import chdir
from pathlib import Path

import pytest
from typer.testing import CliRunner

import hoyle
from hoyle.authoring import examples_of, run_example
from hoyle.cli.app import app
from hoyle.source import Source
from hoyle.syntax import parse

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```(\w*)(?: title=\"(.+?)\")?\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
SHOWN_ONLY = {"text", "sh", "json", "jsonc", "lua", "po", "toml", "ts"}


def run(folder, *command):
    return subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL
    )


def hoyle_command(folder, typed, *arguments):
    with chdir(folder):
        result = CliRunner().invoke(app, arguments, typed, catch_exceptions=False)
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


def check_rules(folder, text, title):
    """A whole file passes its examples, unless the page goes on to show what is wrong with it."""
    if not re.match(r"(language \d+\s+)?(game|variant) ", text):
        parse(Source("block.rules", 'game "A part"\n' + text))
    elif not title:
        check_file(folder, Source("block.rules", text))


def check_file(folder, source):
    """A variant may be of a game that the page has given in a file."""
    game = re.match(r'variant ".*" of (\w+)', source.text)
    own = game and folder / f"{game[1]}.rules"
    rules = hoyle.load(own, [source]) if own and own.exists() else hoyle.load(source)
    for example in examples_of(rules):
        if example.span.source == source:
            result = run_example(rules, example)
            assert result.status == "passed", str(result)
    assert rules.playouts(1, seed=1, engine="interpreter").decisions > 0


def edited(whole, how, text):
    """A file with some rules added, or with those that begin alike changed."""
    if how == "add to":
        return f"{whole}\n{text}"
    heads = [re.escape(head) for head in re.findall(r"^\w+ ?\w*", text, re.MULTILINE)]
    old = re.search(rf"^(?:{'|'.join(heads)})\b.*\n(?: .*\n)*", whole, re.MULTILINE)
    return whole.replace(old[0], text)


def check_console(folder, text, installed):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "hoyle":
            typed = "".join(re.findall(r"^\w+> (.*\n)", shown, re.MULTILINE))
            result = hoyle_command(folder, typed, *arguments)
        else:
            result = run(
                folder, sys.executable if program == "python" else installed(program), *arguments
            )
        printed = " ".join((result.stdout + result.stderr).split())
        fails = re.search(r"\.rules:\d+:\d+: |[1-9]\d* failed", shown)
        assert result.returncode == 0 or (fails and result.returncode == 1), printed
        for line in shown.splitlines():
            assert line.strip() == "..." or " ".join(line.split()) in printed, (command, printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_code_block_works(page, installed, tmp_path):
    python, untried = [], {}
    for _, language, title, body in FENCE.findall(page.read_text(encoding="utf-8")):
        text = textwrap.dedent(body)
        if edit := re.fullmatch("(add to|change in) (.+)", title):
            title = edit[2]
            text = edited((tmp_path / title).read_text(encoding="utf-8"), edit[1], text)
        if title:
            (tmp_path / title).write_text(text, encoding="utf-8")
        if language == "hoyle":
            check_rules(tmp_path, text, title)
            untried |= {title: text} if title else {}
        elif language == "console":
            check_console(tmp_path, text, installed)
            untried = {name: rules for name, rules in untried.items() if name not in text}
        elif language == "python":
            python += [] if title else [text]
        elif language in ("js", "javascript"):
            (tmp_path / (title or "block.mjs")).write_text(text, encoding="utf-8")
            result = run(
                tmp_path, installed("node"), *(("--check", title) if title else ("block.mjs",))
            )
            assert result.returncode == 0, result.stderr
        else:
            assert language in SHOWN_ONLY, f"say what this block is:\n{text}"
    for name, text in untried.items():
        check_file(tmp_path, Source(name, text))
    if python:
        (tmp_path / "page.py").write_text("\n".join(python), encoding="utf-8")
        result = run(tmp_path, sys.executable, "page.py")
        assert result.returncode == 0, result.stderr
