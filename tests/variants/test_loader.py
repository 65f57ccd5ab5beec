"""Finding games and variants, and reading nothing else."""

import json
from pathlib import Path

import pytest

from hoyle.errors import RulesError, UsageError
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.variants import assemble, bundled, bundled_variants, reassemble


def names(assembly):
    return [assembly.name, *(variant.name for variant in assembly.variants)]


def variant(name, heading, body=""):
    return Source(f"{name}.rules", f'variant "{name}" of {heading}\n{body}')


def test_the_bundled_names_are_listed():
    assert {"keezen", "parkkipeli", "tic_tac_toe"} <= set(bundled())
    assert "storm" in bundled_variants("parkkipeli")
    assert bundled_variants("..") == bundled_variants("keezen/..") == ()


@pytest.mark.parametrize("given", ["dog", "keezen/dog"])
def test_a_variant_brings_its_game_and_what_it_builds_on(given):
    expected = ["keezen", "teams", "exchange", "dog"]
    assert names(assemble(given)) == expected
    assert names(assemble("keezen", [given, "teams", "dog"])) == expected


def test_files_that_the_caller_passes_can_name_each_other(tmp_path):
    game, first, second = (tmp_path / n for n in ("mine.rules", "b.rules.txt", "a.rules"))
    game.write_bytes('game "Pöyli"\nsetting n = 1'.encode("utf-16"))
    first.write_text('variant "B" of mine\nset n = 2')
    second.write_text('variant "A" of mine with b\nset n = 3')
    for assembly in (assemble(game, [str(second), first]), assemble(second, [game, first])):
        assert names(assembly) == ["mine", "b", "a"]
        assert assembly.ruleset.rules[0].value.value == 3


def test_a_text_with_no_file_is_known_by_its_title():
    game = Source("<text>", 'game "High card"\nsetting n = 1')
    assert names(assemble(game, [variant("v", "high_card")])) == ["high_card", "v"]


@pytest.mark.parametrize("heading", ["{}", "keezen with {}"])
@pytest.mark.parametrize("name", ["secret", "'./secret.rules'", "'{folder}/secret'", "'../keezen'"])
def test_a_name_inside_a_file_never_reaches_another_file(tmp_path, monkeypatch, heading, name):
    (tmp_path / "secret.rules").write_text('variant "S" of keezen')
    ours = tmp_path / "ours.rules"
    ours.write_text(variant("ours", heading.format(name.format(folder=tmp_path))).text)
    monkeypatch.chdir(tmp_path)
    opened, real_open = [], Path.open
    monkeypatch.setattr(
        Path, "open", lambda p, *a, **k: opened.append(p.name) or real_open(p, *a, **k)
    )
    with pytest.raises(RulesError, match="there is no"):
        assemble(ours)
    assert {name for name in opened if name.endswith(".rules")} <= {"ours.rules", "keezen.rules"}


def test_stored_texts_give_the_same_rules_without_reading_any_rule_file(tmp_path, monkeypatch):
    (tmp_path / "ours.rules").write_text('variant "Ours" of keezen with exchange\nset pawns = 2')
    texts = json.loads(json.dumps(assemble(tmp_path / "ours.rules").texts()))
    monkeypatch.chdir(tmp_path)
    expected = assemble("ours.rules")
    assert [name for name, _ in texts] == [f"{name}.rules" for name in names(expected)]
    monkeypatch.delattr(Path, "open")
    monkeypatch.delattr(Path, "glob")
    assert reassemble(texts) == expected
    with pytest.raises(RulesError, match="no variant of keezen called `teams`"):
        reassemble([text for text in texts if text[0] != "teams.rules"])


@pytest.mark.parametrize(
    ("game", "variants", "message"),
    [
        ("keezzen", [], r"no game called `keezzen` \(did you mean `keezen`\?\).*parkkipeli"),
        ("keezen", ["storm"], "keezen has no variant called `storm`.*gentle, jokers"),
        ("keezen", ["missing.rules"], "cannot read missing.rules: No such file"),
        (".", [], "cannot read .: Is a directory"),
        ("a\0.rules", [], "not a path"),
        ("keezen", "teams", r"in a list, as in \['teams'\]"),
        ("keezen", [Source("g.rules", 'game "G"')], "g.rules is a whole game"),
        ("keezen", ["teams", variant("teams", "keezen")], "two variants are called `teams`"),
        ("keezen", ["teams"] * 33, "`variants` is 32"),
    ],
)
def test_a_wrong_call_names_its_cause_and_the_choices(game, variants, message):
    with pytest.raises(UsageError, match=message):
        assemble(game, variants)


def test_a_variant_of_another_game_is_refused():
    with pytest.raises(RulesError, match="variant of `parkkipeli`, but the game being loaded"):
        assemble("keezen", [variant("v", "parkkipeli")])


def test_the_limit_on_variants_counts_those_that_are_built_on():
    assert len(assemble("dog", limits=Limits(variants=3)).variants) == 3
    with pytest.raises(RulesError, match="limit of 2 variants"):
        assemble("dog", limits=Limits(variants=2))


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "big.rules").write_bytes(b"#" * 10_000)
    with pytest.raises(RulesError, match="longer than the limit of 100 characters"):
        assemble(tmp_path / "big.rules", limits=Limits(file_size=100))


def test_the_syntax_problems_of_all_variants_are_reported_together():
    with pytest.raises(RulesError) as caught:
        assemble("keezen", [variant("a", "keezen", "zone"), variant("b", "keezen", "set")])
    assert [problem.file for problem in caught.value.problems] == ["a.rules", "b.rules"]


def test_another_folder_can_stand_in_for_the_bundled_one(tmp_path):
    (tmp_path / "g").mkdir()
    (tmp_path / "g.rules").write_text('game "Other"')
    (tmp_path / "g" / "v.rules").write_text('variant "V" of g')
    assert names(assemble("g", ["v"], shelf=tmp_path)) == ["g", "v"]
