"""What a run of these tests does without a program, and what it says at its end."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TESTS = """
import pytest

def test_one(node): pass

def test_another(node): pass

def test_found(installed):
    assert installed("vite").lower() == {vite!r}.lower()

@pytest.mark.sampled(3)
@pytest.mark.parametrize("case", range(9))
def test_costly(case): pass
"""
NO_NODE = "`node` is missing: install Node.js"


@pytest.fixture
def run(tmp_path):
    """Runs a few tests under our conftest.py, with only `vite` on the PATH."""
    vite = tmp_path / ("vite.cmd" if os.name == "nt" else "vite")
    vite.touch(0o755)
    (tmp_path / "test_few.py").write_text(TESTS.format(vite=str(vite)), "utf-8")
    (tmp_path / "pytest.ini").write_text("[pytest]\nmarkers = sampled")
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)

    def run(*flags, ci):
        ours = {"PATH": str(tmp_path), "CI": ci}
        ours |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
        command = [sys.executable, "-m", "pytest", "-q", "--color=no", *flags]
        options = {"env": os.environ | ours, "capture_output": True, "text": True}
        return subprocess.run(command, cwd=tmp_path, **options)

    return run


def test_a_run_ends_with_what_it_skipped_and_what_it_left_out(run):
    result = run("-p", "xdist.plugin", "-n", "1", ci="")
    *_, skipped, left_out, totals = result.stdout.splitlines()
    assert result.returncode == 0 and totals.startswith("4 passed, 2 skipped")
    assert skipped == f"2 skipped: {NO_NODE}"
    assert left_out == "6 cases of sampled tests are left to `python run.py test-all`"


def test_under_ci_a_missing_program_is_a_failure(run):
    result = run("--all-cases", ci="true")
    assert result.returncode == 1 and "10 passed, 2 errors" in result.stdout
    assert NO_NODE in result.stdout and "not run" not in result.stdout


@pytest.mark.parametrize(
    "place",
    [
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
    ],
)
def test_a_browser_is_found_in_its_usual_place(installed, monkeypatch, place):
    monkeypatch.setenv("CI", "true")
    monkeypatch.setenv("PROGRAMFILES(X86)", "C:/Program Files (x86)")
    monkeypatch.setattr(shutil, "which", {place: "the browser"}.get)
    assert installed("chromium") == "the browser"


def test_ci_installs_every_program_that_a_test_asks_for():
    texts = (path.read_text("utf-8") for path in (ROOT / "tests").rglob("*.py"))
    asked = {name for text in texts for name in re.findall(r'installed\("(\w+)"\)', text)}
    assert asked | {"npm"} == set(re.findall(r"command -v (\w+)", (ROOT / ".ci/run").read_text()))
