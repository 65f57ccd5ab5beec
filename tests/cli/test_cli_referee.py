"""Resigning at the terminal, and beginning at a given position."""

import hoyle


def test_a_person_resigns_and_the_save_replays(command):
    played = command("play tic_tac_toe --save left.json", "resign")
    assert "x resigns." in played.out and "Game over: o wins." in played.out
    assert "x resigns." in command("replay left.json --all").out


def test_the_others_play_on_after_one_person_resigns(command):
    out = command("play ludo --players 3 --as everybody --seed 1", "resign", "quit").out
    assert "red resigns." in out and "resigned" in out and "green> " in out


def test_play_begins_at_a_given_position(command):
    out = command("play pig --as everybody --given banked[north]=99,at_risk=6", "hold").out
    assert "Game over: north wins." in out


def test_a_wrong_position_is_shown_with_its_place(command):
    refused = command("play pig --given at_risk=1,bankd[north]=3")
    assert refused.status == 1 and "<given>:1:11" in refused.err


def test_a_game_whose_rules_were_changed_replays_from_there(command):
    game = hoyle.load("tic_tac_toe").new_game()
    game.play(game.legal_moves()[0])
    game = game.with_rules(game.rules)
    game.play(game.legal_moves()[0])
    game.save("changed.json")
    replayed = command("replay changed.json --all")
    assert replayed.status == 0 and "Move 1 of 1" in replayed.out
