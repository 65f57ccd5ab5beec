"""Words the prompt and the figures of a view, from the values that an engine has read."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, islice
from typing import Any, cast

from hoyle.cache import Memo
from hoyle.core.captions import Caption, Figure
from hoyle.core.expressions import Const
from hoyle.core.program import Program
from hoyle.core.visibility import Sort
from hoyle.game.names import Names
from hoyle.types import Prompt
from hoyle.wording import Said, texts, verb

Json = dict[str, Any]
Values = tuple[int, ...]
_Worded = tuple[Json, list[tuple[str, Json, Json]]]
"""The values of some figures, and the name, the label and its values of each that has one."""

_MOST_POSITIONS = 2_000


def told(names: Names, caption: Caption, values: Sequence[int]) -> Said:
    sorts = (sort for sort, _ in caption.values)
    return names.tell(caption.sentence, zip(sorts, values, strict=True))


class Captions:
    """Each is worded once for the same values, and copied for each view."""

    def __init__(self, program: Program, names: Names, has_secrets: bool) -> None:
        self._program, self._names, self._has_secrets = program, names, has_secrets
        self._prompts = Memo(self._prompt, _MOST_POSITIONS)
        self._groups = Memo(self._grouped)
        self._by_name = {figure.name: figure for figure in program.figures}
        self._labels = Memo(self._label)

    def prompt(
        self, seat: str, decision: int, values: Values, picked: list[Json], only_pass: bool
    ) -> Prompt:
        """What a seat is asked. The values are those of the decision's question."""
        prompt = self._prompts[seat, decision, values, len(picked), only_pass].copy()
        for part in ("values", "actions", "wanted", "sum"):
            if prompt[part] is not None:
                prompt[part] = prompt[part].copy()
        prompt["picked"] = picked
        return cast("Prompt", prompt)

    def figures(self, eyes: int, values: Values) -> tuple[Json, Json]:
        """The value of each figure that some eyes see, and the label of each that has one."""
        shown: Json = {}
        figures: Json = {}
        for start, stop, worded in self._groups[eyes]:
            more, labels = worded[values[start:stop]]
            shown |= more
            for name, label, filled in labels:
                figures[name] = copy = label.copy()
                copy["values"] = filled.copy()
        return shown, figures

    def _prompt(self, key: tuple[str, int, Values, int, bool]) -> Json:
        seat, index, (action, asker, zone, least, most, needed, left, *rest), picked, only = key
        names, decision = self._names, self._program.decisions[index]
        language, question, part_of = (
            names.language,
            decision.question,
            self._program.actions[action],
        )
        asked_by = names.things[asker] if asker and names.things[asker] != seat else None
        said = told(names, question.caption, rest)
        before = after = ending = ""
        if question.worded:
            pass
        elif asked_by and part_of:
            before = language(texts.ASKED_IN, seat=names.seat(asked_by), action=verb(part_of))
        elif asked_by:
            before = language(texts.ASKED, seat=names.seat(asked_by))
        elif part_of:
            before = language(texts.PART_OF, action=verb(part_of))
        if picked and needed >= 0:
            after = language(texts.SUM_SO_FAR, reached=needed - left, needed=needed, count=left)
        elif picked and least == most:
            after = language(texts.CARDS_TO_GO, count=most - picked)
        elif picked:
            after = language(texts.CARDS_SO_FAR, count=picked)
        if only:
            ending = language(texts.ONLY_PASS_UNSEEN if self._has_secrets else texts.ONLY_PASS)
        total = {"column": question.column, "needed": needed, "reached": needed - left}
        return {
            **said._asdict(),
            "text": " ".join(filter(None, (before, said.text, after, ending))),
            "action": part_of or None,
            "asked_by": asked_by,
            "zone": names.zones[zone].name if zone else None,
            "wanted": None
            if decision.pile is None
            else {"least": max(least, 0), "most": None if most < 0 else most},
            "sum": total if question.column else None,
            "only_pass": only,
            "actions": {option.action: language(option.text) for option in decision.options},
        }

    def _grouped(self, eyes: int) -> list[tuple[int, int, Memo[Values, _Worded]]]:
        """The figures of each rule that some eyes may see, and where their values lie.

        The values of one rule repeat far more often than those of all together.
        """
        groups, stop = [], 0
        for (_, seen), run in groupby(self._program.figures, lambda f: (f.base, _may_see(f, eyes))):
            figures = tuple(run)
            start, stop = stop, stop + sum(len(figure.codes) for figure in figures)
            if seen:
                worded = Memo(partial(self._figures, figures, eyes), _MOST_POSITIONS)
                groups.append((start, stop, worded))
        return groups

    def _figures(self, figures: Sequence[Figure], eyes: int, read: Values) -> _Worded:
        names, values, shown, labels = self._names, iter(read), {}, []
        for figure in figures:
            audience, value, *rest = islice(values, len(figure.codes))
            if audience & eyes != eyes:
                continue
            shown[figure.name] = names.value(figure.sort, value)
            if value or figure.sort is Sort.NUMBER:
                label = self._labels[figure.name, tuple(rest)]
                labels.append((figure.name, label, label["values"]))
        return shown, labels

    def _label(self, key: tuple[str, Values]) -> Json:
        figure = self._by_name[key[0]]
        return {
            "name": figure.base,
            "subject": self._names.value(Sort.THING, figure.subject),
            "about": figure.about and figure.about.value,
            **told(self._names, figure.caption, key[1])._asdict(),
        }


def _may_see(figure: Figure, eyes: int) -> bool:
    return not isinstance(figure.audience, Const) or figure.audience.value & eyes == eyes
