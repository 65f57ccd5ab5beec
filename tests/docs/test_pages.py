"""Runs every code block of the README and the docs. The blocks of a page share one folder."""

import json
import re
import shlex
import subprocess
import sys
import textwrap
from contextlib import chdir
from pathlib import Path

import pytest
from typer.testing import CliRunner

from hoyle.cli.app import app
from hoyle.source import Source
from hoyle.syntax import parse

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```(\w*)(?: title=\"(.+?)\")?\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
COMPLAINT = re.compile(r"\.rules:\d+:\d+: |[1-9]\d* failed|A secret leaks")
WHOLE = re.compile(r'(language \d+\s+)?(game|variant) "(?P<title>.*)"( of (?P<game>\w+))?')
SHOWN_ONLY = {"text", "sh", "json", "jsonc", "lua", "po", "toml", "ts"}


def run(folder, *command):
    return subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL
    )


def hoyle_command(folder, typed, *arguments):
    with chdir(folder):
        result = CliRunner().invoke(app, arguments, typed, catch_exceptions=False)
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


def edited(whole, how, text):
    """A file with some rules added, or with those that begin alike changed."""
    if how == "add to":
        return f"{whole}\n{text}"
    heads = [re.escape(head) for head in re.findall(r"^\w+ ?\w*", text, re.MULTILINE)]
    old = re.search(rf"^(?:{'|'.join(heads)})\b.*\n(?: .*\n)*", whole, re.MULTILINE)
    return whole.replace(old[0], text)


def check_console(folder, text, installed):
    for command, shown in COMMAND.findall(text):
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


def blocks(page):
    """The language, file name and text of each block. One that edits a file gives all of it."""
    files = {}
    for _, language, title, body in FENCE.findall(page.read_text(encoding="utf-8")):
        text = textwrap.dedent(body)
        if edit := re.fullmatch("(add to|change in) (.+)", title):
            title, text = edit[2], edited(files[edit[2]], edit[1], text)
        files[title] = text
        yield language, title, text


def rule_files(page):
    """Each whole rule file in its last form, unless the page shows what is wrong with that."""
    files, sound = {}, {}
    for language, title, text in blocks(page):
        if language == "hoyle" and (whole := WHOLE.match(text)):
            title = title or re.sub(r"\W+", "_", whole["title"].lower()) + ".rules"
            sound[title] = whole["game"]
        elif language == "console":
            for command, shown in COMMAND.findall(text):
                if COMPLAINT.search(shown) and (named := re.findall(r"\S+\.rules", command)):
                    sound.pop(named[-1], None)
        files |= {title: text} if title else {}
    for name, game in sound.items():
        yield pytest.param(files, name, game, id=f"{page.stem}-{name.removesuffix('.rules')}")


@pytest.mark.parametrize(("files", "name", "game"), [c for p in PAGES for c in rule_files(p)])
def test_a_rule_file_passes_hoyle_test(files, name, game, pytestconfig, tmp_path):
    for each, text in files.items():
        (tmp_path / each).write_text(text, encoding="utf-8")
    chosen = [f"{game}.rules", "--with", name] if f"{game}.rules" in files else [name]
    games = [] if pytestconfig.getoption("all_cases") else ["--games", "1"]
    result = hoyle_command(tmp_path, "", "test", *chosen, *games, "--json")
    assert result.returncode == 0, result.stdout + result.stderr
    report = json.loads(result.stdout)
    assert (report["warnings"], report["leaks"]) == ([], [])
    assert {each["status"] for each in report["examples"] if each["file"] == name} <= {"passed"}
    assert report["games"] > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_code_block_works(page, installed, tmp_path):
    python = []
    for language, title, text in blocks(page):
        if title:
            (tmp_path / title).write_text(text, encoding="utf-8")
        if language == "hoyle":
            if not WHOLE.match(text):
                parse(Source("block.rules", 'game "A part"\n' + text))
        elif language == "console":
            check_console(tmp_path, text, installed)
        elif language == "python":
            python += [] if title else [text]
        elif language in ("js", "javascript"):
            (tmp_path / (title or "block.mjs")).write_text(text, encoding="utf-8")
            arguments = ("--check", title) if title else ("block.mjs",)
            result = run(tmp_path, installed("node"), *arguments)
            assert result.returncode == 0, result.stderr
        else:
            assert language in SHOWN_ONLY, f"say what this block is:\n{text}"
    if python:
        (tmp_path / "page.py").write_text("\n".join(python), encoding="utf-8")
        result = run(tmp_path, sys.executable, "page.py")
        assert result.returncode == 0, result.stderr
