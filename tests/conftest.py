"""What all the tests share: outside programs, lowered rules, and the choice of cases."""

import gc
import os
import random
import shutil
import signal
import time
import zlib
from collections import Counter
from functools import cache

import pytest
from hypothesis import HealthCheck, Phase, settings

import hoyle
from hoyle.game import Setup
from hoyle.wasm import engine

# Checking rules makes so many objects that, beside a whole test run's own, looking for garbage at
# the usual rate would be much of its cost.
gc.set_threshold(100_000, 20, 50)

# A run in the background inherits an ignored Ctrl-C, and would pass that on to the commands that
# the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A property test multiplies its own number of examples by the profile's.
_BOTH = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile(
    "quick",
    **_BOTH,
    max_examples=1,
    stateful_step_count=10,
    derandomize=True,
    phases=[Phase.generate],
)
settings.register_profile(
    "deep",
    **_BOTH,
    max_examples=3,
    stateful_step_count=30,
    derandomize=False,
    print_blob=True,
    phases=[Phase.generate, Phase.shrink],
)
settings.load_profile("quick")

ON_WINDOWS = [
    f"${{{folder}}}/{browser}"
    for browser in (
        "Chromium/Application/chrome.exe",
        "Google/Chrome/Application/chrome.exe",
        "Microsoft/Edge/Application/msedge.exe",
    )
    for folder in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")
]
ON_MACOS = [
    f"{folder}/{browser}.app/Contents/MacOS/{browser}"
    for browser in ("Chromium", "Google Chrome", "Microsoft Edge")
    for folder in ("/Applications", "~/Applications")
]
ON_LINUX = ["chromium-browser", "chrome", "google-chrome", "google-chrome-stable", "microsoft-edge"]
PROGRAMS = {
    "chromium": ("Chromium, Chrome or Edge", [*ON_LINUX, *ON_MACOS, *ON_WINDOWS]),
    "nginx": ("nginx", ["/usr/sbin/nginx"]),
    "node": ("Node.js", []),
    "openssl": ("OpenSSL", []),
    "tsc": ("TypeScript, with `npm install --global typescript`", []),
    "vite": ("Vite, with `npm install --global vite`", []),
}
"""What to install for each program, and its other names and places. `.ci/run` installs them all."""
FEWER_PROCESSES = [
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
]
"""Chromium's flags. With them, a page takes a third less processor time."""


@pytest.fixture(scope="session")
def installed():
    """Gives a program's full path, without which Windows cannot start a `.cmd` file of npm's.

    A test whose program is missing is skipped, or fails if the environment variable CI is set.
    """

    def find(name):
        package, others = PROGRAMS[name]
        for each in (name, *others):
            if path := shutil.which(os.path.expanduser(os.path.expandvars(each))):
                return path
        reason = f"`{name}` is missing: install {package}"
        return pytest.fail(reason, pytrace=False) if os.environ.get("CI") else pytest.skip(reason)

    return find


@pytest.fixture(scope="session")
def node(installed):
    return installed("node")


@pytest.fixture(scope="module")
def browser(installed):
    """It lasts for only one file, since no test can call `asyncio.run` while Playwright runs."""
    path = installed("chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FEWER_PROCESSES)


@pytest.fixture(scope="session", autouse=True)
def shared_programs():
    """Hundreds of tests load a bundled game. Each seating is lowered and compiled only once."""
    prepare, build, programs = hoyle.Rules._prepare, engine._Builds.get, {}
    native = cache(lambda program, kind: build(engine._Builds(program), kind))

    def prepared(rules, seating):
        if rules.name not in hoyle.bundled() or rules.given_settings:
            return prepare(rules, seating)
        if (key := (*rules.assembly.texts(), seating, rules.limits)) not in programs:
            programs[key] = prepare(rules, seating).program
        return Setup(programs[key])

    def built(builds, kind):
        if any(builds._program is each for each in [*programs.values()]):
            return native(builds._program, kind)
        return build(builds, kind)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hoyle.Rules, "_prepare", prepared)
        patch.setattr(engine._Builds, "get", built)
        yield


LEFT_OUT = pytest.StashKey[int]()


def pytest_addoption(parser):
    parser.addoption("--all-cases", action="store_true", help="run every case of a sampled test")
    parser.addoption("--until", type=float, help="run in a random order, until this Unix time")


def pytest_collection_modifyitems(config, items):
    """Keeps one in n cases of a test that is `sampled(n)`. Each test has its own first case."""
    seen, left_out = Counter(), set()
    for item in () if config.getoption("all_cases") else items:
        if marker := item.get_closest_marker("sampled"):
            seen[test := item.originalname] += 1
            if (seen[test] + zlib.crc32(test.encode())) % marker.args[0]:
                left_out.add(item)
    config.hook.pytest_deselected(items=list(left_out))
    config.stash[LEFT_OUT] = getattr(config, "workeroutput", {})["left_out"] = len(left_out)
    items[:] = [item for item in items if item not in left_out]
    if config.getoption("until"):
        random.shuffle(items)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    """Under xdist only the workers collect, and each of them collects everything."""
    if left_out := getattr(node, "workeroutput", {}).get("left_out"):
        node.config.stash[LEFT_OUT] = left_out


def pytest_terminal_summary(terminalreporter, config):
    skipped = terminalreporter.stats.get("skipped", ())
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    lines = [f"{count} skipped: {reason}" for reason, count in reasons.most_common()]
    if left_out := config.stash.get(LEFT_OUT, 0):
        lines.append(f"{left_out} cases of sampled tests are left to `python run.py test-all`")
    if lines:
        terminalreporter.section("not run")
        terminalreporter.line("\n".join(lines))


def pytest_runtest_setup(item):
    if time.time() > (item.config.getoption("until") or float("inf")):
        pytest.exit("The time is up.", int(bool(item.session.testsfailed)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item, nextitem):
    """What outlives a file's tests is cached for good, and need never be searched for garbage."""
    result = yield
    if nextitem is None or nextitem.path != item.path:
        gc.collect()
        gc.freeze()
    return result
