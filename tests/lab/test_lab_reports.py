"""The commands, and the files that they write."""

import base64
import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from hoyle import lab
from hoyle.cli import main

SAMPLES = Path(__file__).parent / "samples"
AWKWARD = ['=HYPERLINK("x")', " +1", "a;@b", "<script>alert(1)</script> $x^$ \x1b[31m"]


@pytest.fixture
def hoyle_command(capsys, tmp_path, monkeypatch, coin_text):
    monkeypatch.chdir(tmp_path)
    Path("coin.rules").write_text(coin_text)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), "--workers", "1", "--seed", "1"])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def awkward(coin):
    return lab.compare(coin(), dict.fromkeys(AWKWARD, coin(odds=1)), 40, seed=1, workers=1)


def test_simulate_shows_a_table_and_a_sentence(hoyle_command):
    status, out, err = hoyle_command("simulate coin.rules --set odds=10 --games 100")
    assert (status, err) == (0, "")
    assert re.search(r"first_seat wins +100.0% +96.3% to 100.0%", out)
    assert "first_seat (100.0%) wins more" in out


def test_compare_takes_ranges_lists_and_changes_to_the_base(hoyle_command):
    line = "compare coin.rules --base rounds=2 --set odds=4..6,9 --with odds=1+rounds=3 --games 3"
    result = json.loads(hoyle_command(f"{line} --json")[1])
    assert [(run["label"], *run["settings"].values()) for run in result["others"]] == [
        ("odds=1+rounds=3", 1, 3),
        ("odds=4", 4, 2),
        ("odds=6", 6, 2),
        ("odds=9", 9, 2),
    ]
    assert result["base"]["figures"]["length"]["decisions"] == {
        "value": 3,
        "low": None,
        "high": None,
    }


def test_compare_marks_only_the_clear_changes(hoyle_command):
    _, out, _ = hoyle_command("compare coin.rules --set rounds=4 --games 100")
    marked = [line.split("  ")[0] for line in out.splitlines() if line.endswith("*")]
    assert marked == ["decisions per game", "wait"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("compare coin.rules", "say what to compare"),
        ("compare coin.rules --set odds=5..1", "a range runs upward"),
        ("compare coin.rules --set odds=1..999999999", "at most 63 values"),
        ("compare coin.rules --set odds=9..11", "odds"),
        ("simulate coin.rules --games 0", "number of games"),
        ("simulate coin.rules --csv missing/out.csv", "there is no folder missing"),
        ("simulate coin.rules --html .", "it is a folder"),
        ("simulate coin.rules --csv coin.rules", "rule file"),
        ("simulate coin.rules --csv out --html out", "cannot both"),
    ],
)
def test_a_wrong_call_exits_with_2_before_any_game(hoyle_command, line, words):
    status, out, err = hoyle_command(line)
    assert (status, out) == (2, "")
    assert words in err


def test_version_1_of_the_json_and_the_csv_stay_as_they_are(hoyle_command):
    line = "compare coin.rules --base odds=10 --set odds=0 --games 30 --json --csv out.csv"
    _, out, _ = hoyle_command(line)

    def rounded(text):
        return re.sub(r"(\.\d{9})\d+", r"\1", text).splitlines()

    assert rounded(out) == rounded((SAMPLES / "comparison-1.json").read_text())
    written, sample = Path("out.csv").read_text(), (SAMPLES / "comparison-1.csv").read_text()
    assert rounded(written) == rounded(sample)


def test_no_cell_of_the_csv_is_a_formula_and_numbers_stay_numbers(awkward):
    rows = [*csv.reader(io.StringIO(awkward.to_csv()), quoting=csv.QUOTE_NONNUMERIC)]
    labels = [*dict.fromkeys(row[1] for row in rows[1:])]
    assert labels[1:4] == ['\'=HYPERLINK("x")', "' +1", "a;'@b"]
    assert "\x1b" not in labels[4]
    assert min(row[9] for row in rows[1:] if row[9] != "") < 0


def test_the_page_fetches_nothing_and_keeps_names_as_text(awkward):
    page = awkward.to_html()
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) == 5
    for source in sources:
        svg = base64.b64decode(source.removeprefix("data:image/svg+xml;base64,"), validate=True)
        texts = "".join(ElementTree.fromstring(svg).itertext())
        assert "<script>alert(1)</script> $x^$" in texts


def test_only_the_page_and_the_cluster_need_an_extra(tmp_path):
    script = (
        "import sys; from hoyle.cli import main\n"
        "sys.modules.update(dict.fromkeys(['wasmtime', 'matplotlib', 'distributed']))\n"
        "for more in [], ['--html', 'out.html'], ['--cluster', 'inproc://none']:\n"
        "    try: main(['simulate', 'tic_tac_toe', '--games', '1', *more])\n"
        "    except SystemExit as stop: print('status', stop.code)\n"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert re.findall(r"status (\d)", ran.stdout) == ["0", "2", "2"]
    assert re.findall(r"pip install (\w+)", ran.stderr) == ["matplotlib", "distributed"]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_ctrl_c_at_a_terminal_reports_the_games_so_far():
    screen, terminal = os.openpty()
    line = f"simulate tic_tac_toe --games {10**10} --workers 2 --json"
    with subprocess.Popen(
        [sys.executable, "-m", "hoyle", *line.split()],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "120"},
        start_new_session=True,
    ) as process:
        os.close(terminal)
        shown = b""
        try:
            while not re.search(rb"[1-9]\d*/10000000000", shown):
                shown += os.read(screen, 4096)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    os.close(screen)
    assert (process.returncode, result["stopped"]) == (130, "interrupted")
    assert result["games"] == sum(result["lengths"].values()) > 0
