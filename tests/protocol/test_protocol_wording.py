"""Each call can have its own language, and people's names."""

from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "wording"


def test_one_game_is_read_in_two_languages(call):
    game = call.start({"path": str(SAMPLES / "market.rules")}, seed=1)
    finnish = {"path": str(SAMPLES / "market.fi.po")}
    refusal = call("why_not", game=game, move="rest 2", language=finnish)
    assert (refusal["message"], refusal["values"]) == ("Tarvitset 2 kolikkoa.", {"days": 2})
    move = call("legal_moves", game=game)[0]["text"]
    played = call("play", game=game, move=move, language="fi", names={"blue": "Bo"})
    assert (played["moves_made"], played["events"][-1]["text"]) == (1, "Vuorossa on Bo.")
    assert call("last_events", game=game)[-1]["text"] == "It is blue's turn."
    assert '{"path": PATH}' in call.error("view", game=game, language=finnish["path"])["message"]
