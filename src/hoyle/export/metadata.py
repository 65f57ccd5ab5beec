"""The JSON beside a WebAssembly module: the names and words that its integers stand for."""

from collections.abc import Sequence
from typing import Any

from attrs import asdict

from hoyle import Problem, Rules
from hoyle.core.captions import Caption, Figure
from hoyle.core.decisions import Chance, Decision, Option, Pick
from hoyle.core.program import Result
from hoyle.core.visibility import EVERYBODY, EventType, Field, Refusal, Sort, Variable, Zone
from hoyle.export.wording import sentence_json, texts_json, words_json
from hoyle.game.move_parsing import nearness
from hoyle.game.moves import chance_move
from hoyle.game.names import Names
from hoyle.limits import LARGEST
from hoyle.source import Span
from hoyle.variants.loader import file_name
from hoyle.wasm import Module
from hoyle.wording import verb

Json = dict[str, Any]

_SMALL = range(10)


def metadata(rules: Rules, seats: Sequence[str], module: Module) -> Json:
    """All that the wrapper needs to show a seating's games, ready for JSON."""
    program, names = rules.program(seats), rules.setup(seats).names
    numbers = {
        Sort.THING: range(len(program.things)),
        Sort.FLAG: range(2),
        Sort.ZONE: names.zones.keys(),
        Sort.VARIABLE: names.variables.keys(),
    }
    tables = {
        "seats": names.seats,
        "names": {
            sort.value: {n: words_json(names.language, names.phrase(sort, n)) for n in all_}
            for sort, all_ in numbers.items()
        },
        "cards": [names.card(card) for card in range(1, program.cards + 1)],
        "zones": [_zone(names, zone) for zone in program.zones],
        "variables": [
            _variable(names, variable) for variable in program.variables if not variable.bookkeeping
        ],
        "figures": [_figure(names, figure) for figure in program.figures],
        "actions": [words_json(names.language, verb(action)) for action in program.actions],
        "secrets": rules.setup(seats).views.has_secrets,
        "result": {"address": program.result, "names": {r: r.name.lower() for r in Result}},
        "resigned": program.referee.resigned,
        "decisions": [
            _decision(names, each, module, n) for n, each in enumerate(program.decisions)
        ],
        "options": [_option(names, option) for d in program.decisions for option in d.options],
        "chances": [_chance(names, chance) for chance in program.chances],
        "events": [_event(names, event) for event in program.events],
        "refusals": [_refusal(names, refusal) for refusal in module.refusals],
        "texts": texts_json(names.language),
        "openers": sorted(rules.setup(seats).notation.openers),
        "faults": list(map(_fault, module.faults)),
        "components": rules.components(seats),
    }
    return _pack_routes(tables)


def _pack_routes(tables: Json) -> Json:
    """Writes each route whose name is its places as numbers. A board can have thousands."""
    things, board = tables["names"][Sort.THING.value], tables["components"]["board"]
    numbers = {entry[0]: number for number, entry in things.items()}

    def packed(route: Json) -> Json | list[int]:
        places, length = route["places"], route["length"]
        name = "-".join(places)
        ends = {"start": places[0], "end": places[-1]}
        if route != {"name": name, **ends, "places": places, "length": length}:
            return route
        if things[numbers[name]] == [name, name]:
            del things[numbers[name]]
        return [numbers[name], length, *(numbers[place] for place in places)]

    board["routes"] = list(map(packed, board["routes"]))
    return tables


def _zone(names: Names, zone: Zone) -> Json:
    order = zone.order and {
        **asdict(zone.order, recurse=False),
        "variables": [_variable(names, variable) for variable in zone.order.variables],
    }
    return {**_stored(zone), "order": order}


def _variable(names: Names, variable: Variable) -> Json:
    piece = names.value(Sort.THING, variable.piece or 0)
    stored = {**_stored(variable), "sort": variable.sort.value, "piece": piece}
    if variable.audience == EVERYBODY:
        return stored
    # A number with no stated range is far likelier to be small than to be any at all.
    is_open = isinstance(variable.values, range) and variable.values[-1] == LARGEST
    return {**stored, "guesses": possible(_SMALL if is_open else variable.values)}


def _stored(part: Zone | Variable) -> Json:
    return {key: getattr(part, key) for key in ("name", "address", "audience", "viewers")}


def _decision(names: Names, decision: Decision, module: Module, index: int) -> Json:
    return {
        "options": list(range(*module.layout.first_options[index : index + 2])),
        "caption": _caption(names, decision.question.caption),
        "worded": decision.question.worded,
        "column": decision.question.column,
        "pile": decision.pile,
        "where": _where(decision.site.span),
    }


def _caption(names: Names, caption: Caption) -> Json:
    sorts = [sort.value for sort, _ in caption.values]
    return {"sentence": sentence_json(names.language, caption.sentence), "sorts": sorts}


def _figure(names: Names, figure: Figure) -> Json:
    return {
        "id": figure.name,
        "name": figure.base,
        "subject": names.value(Sort.THING, figure.subject),
        "about": figure.about,
        "sort": figure.sort.value,
        "caption": _caption(names, figure.caption),
    }


def _option(names: Names, option: Option) -> Json:
    picks = option.picks
    return {
        "action": option.action,
        "verb": words_json(names.language, verb(option.action)),
        "description": names.language(option.text),
        "label": names.label(option.action),
        "caption": option.label and _caption(names, option.label),
        "quoted": names.needs_quotes((pick.sort, pick.values) for pick in picks),
        "picks": [_pick(names, pick.name, pick) for pick in picks],
        "nearness": [*nearness(option).items()],
    }


def _chance(names: Names, chance: Chance) -> Json:
    move = chance_move(names, chance, 0)
    return {
        "action": chance.action,
        "description": move.description,
        "label": names.label(chance.action),
        "quoted": False,
        "picks": [_pick(names, move.arguments[0].name, chance)],
        "where": _where(chance.site.span),
    }


def _pick(names: Names, name: str, pick: Pick | Chance) -> Json:
    kind = names.sort_of(pick.sort, pick.values)
    return {
        "name": name,
        "kind": kind,
        **({"zone": pick.zone} if isinstance(pick, Pick) and pick.zone else {}),
        "sort": pick.sort.value,
        **possible(pick.values),
    }


def possible(values: Sequence[int]) -> Json:
    """Some values as JSON, in which a range stays short."""
    if isinstance(values, range) and values.step == 1:
        return {"start": values.start, "stop": values.stop}
    return {"values": list(values)}


def _event(names: Names, event: EventType) -> Json:
    return {
        "kind": event.kind,
        "rule": event.rule,
        "story": event.story,
        "fields": list(map(_field, event.fields)),
        "listing": event.listing and _field(event.listing),
        "sentence": sentence_json(names.language, event.sentence),
        "veiled": event.veiled and sentence_json(names.language, event.veiled),
    }


def _field(field: Field) -> Json:
    return {"name": field.name, "sort": field.sort.value, "secret": field.secret}


def _refusal(names: Names, refusal: Refusal) -> Json:
    return {
        "rule": refusal.rule,
        "sentence": sentence_json(names.language, refusal.sentence),
        "sorts": [sort.value for sort, _ in refusal.values],
        "where": _where(refusal.span),
    }


def _fault(problem: Problem) -> Json:
    keys = ("line", "column", "message", "hint")
    return {"file": file_name(problem.span.source), **{key: getattr(problem, key) for key in keys}}


def _where(span: Span) -> str:
    """Without the file's folder, since an export is made to be published."""
    return f"{file_name(span.source)}:{span.line}"
