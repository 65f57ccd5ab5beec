"""Everything that programs rely on by name. Add to these lists freely; take nothing from them."""

import importlib
import inspect
import re
from pathlib import Path

import pytest
import typer
from attrs import fields

import hoyle
from hoyle import protocol, table
from hoyle.cli.app import app

NAMES = {
    "hoyle": """Argument Event Game HoyleError IllegalMove Limits Move PlayFault Playouts Problem
        REFEREE Rules RulesError SaveError Source UsageError bundled bundled_variants catalogue
        load loads restore EventKind""",
    "hoyle.adapters.openspiel": "as_game",
    "hoyle.adapters.pettingzoo": "Environment",
    "hoyle.authoring": """Difference Entry ExampleResult Finding Proof Trials contents examples_of
        never_fired proofread random_games rulebook run_example run_examples twin_games""",
    "hoyle.bots": "Bot DEFAULT Dealer LEVELS NAMES Situation ask make",
    "hoyle.export": "export",
    "hoyle.lab": "Comparison Estimate Simulation compare simulate",
    "hoyle.lsp": "serve",
    "hoyle.protocol": "METHODS VERSION schema serve",
    "hoyle.table": "TableLimits create_app serve",
    "hoyle.testing": """BrokenProperty PROPERTIES a_copy_is_independent a_legal_move_exists
        a_refused_move_changes_nothing cards_are_conserved check_position games invariants_hold
        listed_moves_can_be_played move_texts moves new_games odds_sum_to_one pieces_are_conserved
        secrets_are_kept
        state_machine undo_restores""",
    "hoyle.types": """ArgumentJson Board ChanceMode Components EngineName EventJson Figure MoveJson
        Paragraph Prompt Result Route Thing Value View Zone""",
    "hoyle.wasm": "Batch Build Counts Engine Module Results available compile_module",
}
MEMBERS = {
    hoyle.Rules: """about() components(players) name new_game(players,seed,chance,engine,given)
        players playouts(games,players,seed,engine) program(players) resume(snapshot,engine) seats
        settings setup(players) title variants worded(language,names)""",
    hoyle.Game: """can_take_back(seat,freely) copy(seed) dumps() history(seat,since) key()
        last_events(seat,moves) legal_moves(seat) moves_made narrate(events) over
        parse_move(move,seat) play(move,seat)
        preview(move,seat) snapshot() resign(seat) resigned end(winners,reason)
        evaluate(expression,seat) with_rules(rules,dropping)
        playouts(games,seed,engine) replay() result rules save(path) scores seats
        take_back(seat,freely) to_move undo() view(seat) why_not(move,seat) winners
        worded(language,names)""",
    hoyle.Move: "action args arguments description label label_key probability seat text to_json()",
    hoyle.Playouts: "decisions draws games wins",
    hoyle.Problem: "column file hint line message related span",
}
LIMITS = {
    hoyle.Limits: """batch code file_size game_length look_ahead moves nesting number open_games
        search_time
        replay request_size save_size state tables things variants words work""",
    table.TableLimits: """heavy_requests_a_minute memory request_size requests_a_minute rules
        seconds tables watchers workers keep_days stall wait""",
}
STUDY = """--with --set --limit --players --games --seed --bot --skill --skill-games
    --workers --cluster
    --engine --csv --html --all --json"""
COMMANDS = {
    "list": "--with --set --limit --json",
    "new": "--board --of",
    "check": "--with --set --limit --json",
    "test": """--with --set --limit --players --games --seed --longest --strict --only
        --watch --json""",
    "play": """--with --set --limit --players --seed --as --lot --bot --save --resume
        --language --given""",
    "replay": "--as --all --limit --json --language",
    "rulebook": "--with --set --limit --players --format --output -o --language",
    "texts": "--with --set --limit --language --output -o --only-new",
    "simulate": STUDY,
    "compare": f"{STUDY} --base",
    "engine": "--schema --limit --language",
    "export": "--out -o --page --with --set --limit --players --json --language",
    "serve": "--host --port --database --allow-host --seed --limit --language --keep-days --proxy",
    "tables": "--database --backup --delete --keep-days --json",
    "lsp": "--limit --stdio",
}
ROUTES = {
    "GET /",
    "GET /play",
    "GET /rulebook/{token}",
    "GET /static",
    "GET /api/texts",
    "GET /api/games",
    "POST /api/rules",
    "POST /api/tables",
    "GET /api/table",
    "GET /api/table/state",
    "GET /api/table/updates",
    "GET /api/table/hint",
    "GET /api/table/previews",
    "POST /api/table/moves",
    "POST /api/table/why-not",
    "POST /api/table/take-back",
    "GET /api/table/summary",
    "GET /api/table/history",
    "POST /api/table/resign",
    "POST /api/table/seat",
    "POST /api/table/again",
}
METHODS = {
    "about": "",
    "load": "file variants? settings? language?",
    "rules_of": "game",
    "components": "rules players? language? names?",
    "rulebook": "rules format? players? language?",
    "new_game": "rules players? seed? chance? given?",
    "status": "game",
    "legal_moves": "game seat? language? names?",
    "parse_move": "game move seat? language? names?",
    "why_not": "game move seat? language? names?",
    "play": "game move seat? language? names?",
    "resign": "game seat language? names?",
    "end": "game winners reason? language? names?",
    "evaluate": "game expression seat?",
    "with_rules": "game rules dropping?",
    "preview": "game move seat? language? names?",
    "state": "game seat? since? language? names?",
    "view": "game seat? referee? language? names?",
    "history": "game seat? referee? language? names? since?",
    "last_events": "game seat? referee? language? names?",
    "scores": "game",
    "suggest": "game seat? bot? seed?",
    "undo": "game",
    "can_take_back": "game seat freely?",
    "take_back": "game seat freely?",
    "copy": "game seed? moves?",
    "playouts": "game games seed? engine?",
    "dumps": "game",
    "restore": "save language? rules?",
    "snapshot": "game",
    "resume": "rules snapshot",
    "close": "handle",
}


@pytest.mark.parametrize("name", NAMES)
def test_a_module_has_these_names(name):
    module = importlib.import_module(name)
    assert set(module.__all__) == set(NAMES[name].split())
    assert all(hasattr(module, each) for each in module.__all__)


def test_the_reference_covers_these_modules():
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    assert set(re.findall(r"^::: (\S+)", page, re.MULTILINE)) == set(NAMES)


@pytest.mark.parametrize("kind", MEMBERS)
def test_a_class_has_these_members(kind):
    def written(name, member):
        if not inspect.isfunction(member):
            return name
        return f"{name}({','.join([*inspect.signature(member).parameters][1:])})"

    found = {written(name, member) for name, member in vars(kind).items() if name[0] != "_"}
    assert found == set(MEMBERS[kind].split())


@pytest.mark.parametrize("kind", LIMITS)
def test_there_are_these_limits(kind):
    assert {field.name for field in fields(kind)} == set(LIMITS[kind].split())


def test_there_are_these_commands_and_flags():
    found = {
        name: {flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"}
        for name, command in typer.main.get_command(app).commands.items()
    }
    assert found == {name: set(flags.split()) for name, flags in COMMANDS.items()}


def test_the_table_has_these_routes(tmp_path):
    found = {
        f"{method} {route.path}"
        for route in table.create_app(tmp_path / "tables.db").routes
        for method in getattr(route, "methods", {"GET"}) - {"HEAD"}
    }
    assert found == ROUTES


def test_the_protocol_has_these_methods_with_these_parameters_in_this_order():
    found = {
        method: " ".join(name + "?" * (not needed) for name, needed in parameters.items())
        for method, parameters in protocol.METHODS.items()
    }
    assert (protocol.VERSION, found) == (1, METHODS)
