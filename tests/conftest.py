import gc
import random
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
    items[:] = [item for item in items if item not in left_out]
    if config.getoption("until"):
        random.shuffle(items)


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
