"""The search in the compiled engine: `tree.wat`, added to the module that plays random games."""

import struct
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.resources import files

from attrs import evolve

from hoyle.bots.search.config import (
    ANY,
    DISCOUNT,
    MAX_DEPTH,
    MAX_ROOT_MOVES,
    MAX_WORLDS,
    NO_SEAT,
    ROOT,
    Config,
    Edge,
    Progress,
    lead_weights,
    traits,
)
from hoyle.core.engine import State
from hoyle.core.generator import GAMMA
from hoyle.core.program import ASKED, OVER, WINNERS, Program, Result
from hoyle.errors import PlayFault
from hoyle.wasm import compile_module
from hoyle.wasm.host import Instance, Native

FIELDS = {
    "SEED": "Q",
    **dict.fromkeys(("MARGIN", "SCALE", "LEAD_SUM", "EXPLORATION", "URGENCY"), "d"),
    **dict.fromkeys(("SEAT", "TURNS", "DECISIONS", "ADVERSARIAL", "ESTIMATING", "PROVING"), "i"),
    **dict.fromkeys(("WORLD_COUNT", "MASK", "ROOM", "TREE", "FINISHED"), "i"),
    **dict.fromkeys(("ITERATIONS", "WIDTH", "PLAYOUTS", "BEGUN", "EXPLOITING"), "i"),
}
"""The single values that the module shares with its caller, each with its format."""
_EDGE = struct.Struct("<Qdiiii")


class SearchModule:
    """One program's search as a module, with the address of each part of its memory."""

    def __init__(self, program: Program) -> None:
        module, facts = compile_module(program), traits(program)
        layout, row = module.layout, 8 * len(program.seats)
        self.options = [
            number
            for option in layout.options
            for number in (
                facts.actions[option.action],
                len(option.picks),
                sum(
                    1 << place
                    for place, pick in enumerate(option.picks[:31])
                    if (option.action, pick.name) in facts.secret
                ),
            )
        ]
        sizes = {
            **{name: struct.calcsize(code) for name, code in FIELDS.items()},
            "ROOT_EDGE": _EDGE.size,
            **dict.fromkeys(("KEYS", "STANDINGS", "REWARDS"), row),
            "BASELINES": row * MAX_WORLDS,
            "WEIGHTS": row * len(program.seats) * MAX_WORLDS,
            "PATH": 8 * MAX_DEPTH,
            "OPTIONS": 4 * len(self.options),
            "ROOT_MOVES": 8 * MAX_ROOT_MOVES,
            "WORLDS": layout.state_size * MAX_WORLDS,
        }
        self.at: dict[str, int] = {}
        end = layout.end
        for name, size in sizes.items():
            self.at[name], end = end, end + size
        self.at["TABLE"] = -(-end // 64) * 64
        runtime = files(__package__).joinpath("tree.wat").read_text("utf-8")
        runtime = runtime.format(
            **self.at,
            OVER=4 * OVER,
            WINNERS=4 * WINNERS,
            RESULT=4 * program.result,
            LOST=Result.LOST.value,
            NO_SEAT=NO_SEAT,
            ASKED=4 * ASKED,
            TURN=4 * program.turn,
            MOVES=layout.moves,
            RECORD=layout.record,
            STATE_SIZE=layout.state_size,
            SEATS=len(program.seats),
            ROW=row,
            ROOT=ROOT,
            ANY=ANY,
            DISCOUNT=DISCOUNT,
            MAX_DEPTH=MAX_DEPTH,
            GAMMA=GAMMA,
        )
        self.module = evolve(module, text=f"{module.text.removesuffix(')')}\n{runtime})")


class _Build(SearchModule):
    """The same as machine code, with the instances of it that nobody is using."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.native = Native(self.module)
        self.idle: list[CompiledTree] = []


class CompiledTree:
    """A `Tree` whose playouts never leave the module."""

    def __init__(self, build: _Build) -> None:
        self._at = build.at
        self._instance = instance = Instance(build.native)
        instance.reserve(build.at["TABLE"] - instance.layout.end)
        instance.write("i", build.at["OPTIONS"], build.options)
        self._trees = 0

    def load(self, worlds: Sequence[State], teams: Sequence[tuple[int, ...]]) -> None:
        size = self._instance.layout.state_size
        for number, state in enumerate(worlds):
            self._instance.write_state(self._at["WORLDS"] + size * number, state)
        weights = [weight for each in teams for row in lead_weights(each) for weight in row]
        struct.pack_into(f"<{len(weights)}d", self._instance.memory, self._at["WEIGHTS"], *weights)
        self._set(WORLD_COUNT=len(worlds))

    def reset(self, config: Config) -> None:
        instance, places = self._instance, 2 << config.edges.bit_length()
        instance.reserve(self._at["TABLE"] + places * _EDGE.size - instance.layout.end)
        self._trees += 1
        self._config, self._mask, self._iterations = config, places - 1, 0
        self._set(
            SEED=config.seed, SEAT=config.seat, TURNS=config.turns, DECISIONS=config.decisions
        )
        self._set(
            ADVERSARIAL=config.adversarial, ESTIMATING=config.estimating, PROVING=config.proving
        )
        self._set(MARGIN=config.margin, SCALE=config.scale, LEAD_SUM=0, FINISHED=0)
        self._set(MASK=self._mask, ROOM=config.edges, TREE=self._trees)
        _EDGE.pack_into(instance.memory, self._at["ROOT_EDGE"], 0, 0, 0, 0, 0, 0)

    def search(
        self, iterations: int, root_moves: Sequence[int] = (ANY,), exploiting: bool = False
    ) -> Progress:
        instance, at = self._instance, self._at
        exploration, urgency = (0, 0) if exploiting else (self._config.exploration, 1e9)
        instance.write("Q", at["ROOT_MOVES"], root_moves)
        self._set(
            ITERATIONS=self._iterations,
            WIDTH=len(root_moves),
            PLAYOUTS=iterations * len(root_moves),
            BEGUN=0,
        )
        self._set(EXPLOITING=exploiting, EXPLORATION=exploration, URGENCY=urgency)
        self._iterations += iterations
        while True:
            try:
                instance.call("search")
            except PlayFault:
                continue
            proof = _EDGE.unpack_from(instance.memory, at["ROOT_EDGE"])[4]
            (finished,) = instance.read("i", at["FINISHED"])
            return Progress(finished, instance.read("d", at["LEAD_SUM"])[0], proof != 0)

    def edge(self, key: int) -> Edge | None:
        index = key
        while True:
            index = index + 1 & self._mask
            entry = _EDGE.unpack_from(self._instance.memory, self._at["TABLE"] + index * _EDGE.size)
            found, total, visits, _, proof, tree = entry
            if tree != self._trees:
                return None
            if found == key:
                return Edge(visits, total, proof)

    def _set(self, **fields: float) -> None:
        for name, value in fields.items():
            struct.pack_into(f"<{FIELDS[name]}", self._instance.memory, self._at[name], value)


_build = lru_cache(maxsize=16)(_Build)
_building = threading.Lock()


@contextmanager
def compiled_tree(program: Program) -> Iterator[CompiledTree]:
    """A tree that nobody else is using. A program is compiled when it is first asked for."""
    with _building:
        build = _build(program)
        tree = build.idle.pop() if build.idle else CompiledTree(build)
    yield tree
    build.idle.append(tree)
