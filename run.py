"""Plays or tests Hoyle from this folder, with only Python. It installs what it needs in .venv.

    python run.py play [GAME] [FLAGS]   a game in the terminal, by default Keezen
    python run.py table [FLAGS]         the web table
    python run.py hoyle COMMAND ...     any other command, as in: python run.py hoyle new mine
    python run.py test [PYTEST FLAGS]   the static checks and the tests

For contributors:

    checks     ruff, mypy, import-linter and the build of the manual
    test-all   `test`, with every case of the sampled tests
    deep [N]   the property tests for N minutes, with fresh seeds and shrinking
    fuzz [N]   each reader of outside text, for N minutes in all
    lowest     the main jobs on the lowest versions that pyproject.toml allows
    bench      the speed benchmarks
    strength   the bots' benchmark
    pyodide    both founding games under Pyodide, in Node
    docs       serves the manual
"""

import hashlib
import inspect
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
# The tests start hundreds of processes, which are slow to start without bytecode.
VARIABLES = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "NO_MKDOCS_2_WARNING": "1"}
QUIETLY = ["--quiet", "--no-compile", "--disable-pip-version-check"]
MAIN_JOBS = """adapters cli lab lsp protocol syntax wording game/test_saves.py wasm/test_engine.py
    table/test_table_routes.py table/test_table_store.py testing/test_planted_faults.py"""
"""The tests that lean on each dependency."""


def program(name, folder=VENV):
    return str(folder / ("Scripts" if os.name == "nt" else "bin") / name)


def call(*command, folder=ROOT):
    """Runs a command to its end. If it fails, so does this script."""
    if status := subprocess.call([*map(str, command)], cwd=folder, env=VARIABLES):
        sys.exit(status if status > 0 else 128 - status)


def python(*arguments):
    call(program("python"), *arguments)


def install(extra):
    """Installs Hoyle with an extra, unless that was done here for this very pyproject.toml."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    for stamp in (VENV / f".{extra}", VENV / ".dev"):
        if stamp.exists() and stamp.read_text() == wanted and shutil.which(program("python")):
            return
    print(f"Installing what Hoyle needs in {VENV}. This is done only once.", file=sys.stderr)
    if not (shutil.which(program("python")) and shutil.which(program("pip"))):
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
    python("-m", "pip", "install", *QUIETLY, "--editable", f".[{extra}]")
    (VENV / f".{extra}").write_text(wanted)


def hoyle(*arguments, extra="all"):
    """Paths are taken from the caller's folder."""
    install(extra)
    call(program("python"), "-m", "hoyle", *arguments, folder=None)


def play(*arguments):
    default = [] if arguments and not arguments[0].startswith("-") else ["keezen"]
    hoyle("play", *([] if "--resume" in arguments else default), *arguments, extra="fast")


def table(*arguments):
    hoyle("serve", *arguments, extra="fast,table")


def checks():
    python("-m", "ruff", "check", ".")
    python("-m", "ruff", "format", "--check", ".")
    python("-m", "mypy")
    call(program("lint-imports"))
    python("-m", "mkdocs", "build", "--strict", "--quiet")


def test(*arguments):
    """The checks run beside the tests, so that no core is idle. Their words come first."""
    command = [sys.executable, __file__, "checks"]
    with subprocess.Popen(command) as checking:
        python("-m", "pytest", "-n", "auto", "--dist", "worksteal", *arguments)
    if checking.returncode:
        sys.exit("The static checks failed. `python run.py checks` shows why.")


def test_all():
    test("--all-cases")


def deep(minutes="20"):
    end = time.time() + 60 * float(minutes)
    chosen = ["-m", "hypothesis", "--hypothesis-profile", "deep", "--all-cases", "--timeout", "0"]
    while time.time() < end:
        python("-m", "pytest", "-q", *chosen, "--until", end)


def fuzz(minutes="20"):
    targets = sorted(path for path in (ROOT / "fuzz").glob("*.py") if path.stem != "harness")
    share = str(float(minutes) / len(targets))
    runs = [subprocess.call([program("python"), each, "--minutes", share]) for each in targets]
    if any(runs):
        sys.exit("The smallest input for each fault is in fuzz/findings.")


def lowest():
    folder, project = VENV / "lowest", (ROOT / "pyproject.toml").read_text("utf-8")
    venv.create(folder, symlinks=os.name != "nt", with_pip=True)
    pins = folder / "constraints.txt"
    bounds = re.findall(r'"([\w-]+)>=([\d.]+)', project)
    pins.write_text("".join(f"{name}=={version}\n" for name, version in bounds))
    old = program("python", folder)
    call(old, "-m", "pip", "install", *QUIETLY, "--constraint", pins, "--editable", ".[dev]")
    call(old, "-m", "pytest", "-n", "auto", *(f"tests/{part}" for part in MAIN_JOBS.split()))


def bench():
    for script in sorted((ROOT / "benchmarks").glob("*.py")):
        if script.stem != "strength":
            python(script)


def strength():
    python("benchmarks/strength.py")


def pyodide():
    folder = VENV / "pyodide"
    for old in folder.glob("*.whl"):
        old.unlink()
    call(shutil.which("npm") or "npm", "install", "--silent", "--prefix", folder, "pyodide")
    python("-m", "pip", "wheel", "-q", "--no-deps", "--wheel-dir", folder, ".", "lark", "attrs")
    call("node", "tests/install/pyodide.mjs", folder)


def docs():
    python("-m", "mkdocs", "serve")


FOR_PLAYERS = (play, table, hoyle)
FOR_CONTRIBUTORS = (test, checks, test_all, deep, fuzz, lowest, bench, strength, pyodide, docs)


def main(name="", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Hoyle needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    jobs = {job.__name__.replace("_", "-"): job for job in (*FOR_PLAYERS, *FOR_CONTRIBUTORS)}
    if (job := jobs.get(name)) is None:
        print(__doc__)
        sys.exit(0 if name in ("", "-h", "--help") else 2)
    try:
        inspect.signature(job).bind(*arguments)
    except TypeError:
        sys.exit(f"`{name}` does not take `{' '.join(arguments)}`. See: python run.py --help")
    # Ctrl-C reaches the running command too, which decides what comes of it.
    signal.signal(signal.SIGINT, lambda *_: None)
    try:
        if job in FOR_CONTRIBUTORS:
            install("dev")
            # The tests read and write their own files as UTF-8, which is no default on Windows.
            VARIABLES["PYTHONUTF8"] = "1"
        job(*arguments)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"run.py: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
