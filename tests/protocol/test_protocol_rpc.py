"""JSON-RPC 2.0 as its specification has it, and lines as real clients send them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoyle import protocol
from hoyle.protocol.methods import Session


def request(method="about", **members):
    return {"jsonrpc": "2.0", "method": method, **members}


def line(message):
    return json.dumps(message).encode() + b"\n"


def outline(reply):
    if isinstance(reply, list):
        return [outline(response) for response in reply]
    return reply["id"], reply["error"]["code"] if "error" in reply else "result"


PING = line(request(id="ping"))
LOAD = request("load", params=["tic_tac_toe"])


@pytest.mark.parametrize("id_", [0, -1, 1.5, 2**70, "", "1", "ä\u2028", None])
def test_a_response_has_the_id_of_its_request(id_, replies):
    (reply,) = replies(line(request(id=id_)))
    assert (reply["id"], type(reply["id"])) == (id_, type(id_))
    assert reply["result"]["protocol"] == 1


def test_a_notification_is_carried_out_and_never_answered(replies):
    failing = [request("nothing"), request("load"), request("view", params=["game-9"])]
    sent = b"".join(map(line, [LOAD, *failing, [LOAD, *failing]]))
    (reply,) = replies(sent + line(request("new_game", params=["rules-2"], id=1)))
    assert reply["result"]["seats"] == ["x", "o"]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (request("foobar", id="1"), ("1", -32601)),
        (request("rpc.about", id=1), (1, -32601)),
        (request("_hold", id=1), (1, -32601)),
        (request("limits", id=1), (1, -32601)),
        (request(1, params="bar"), (None, -32600)),
        (request(params=None, id=4), (4, -32600)),
        (request(id=True), (None, -32600)),
        (request(id=[1]), (None, -32600)),
        ({"jsonrpc": 2.0, "method": "about", "id": 5}, (5, -32600)),
        ({"method": "about"}, (None, -32600)),
        ("about", (None, -32600)),
        (None, (None, -32600)),
        ([], (None, -32600)),
        ([1], [(None, -32600)]),
        ([[], [request(id=1)]], [(None, -32600)] * 2),
        (request(params=[1], id=6), (6, -32602)),
        (request("load", params={"File": "hearts"}, id=7), (7, -32602)),
        (request("load", id=8), (8, -32602)),
    ],
)
def test_a_faulty_request_gets_the_code_that_the_specification_gives(message, expected, replies):
    assert outline(replies(line(message))) == [expected]


def test_a_batch_is_carried_out_in_order_and_answered_on_one_line(replies):
    batch = [
        LOAD,
        request("new_game", params={"rules": "rules-1"}, id="a"),
        {"foo": "boo"},
        request("foo.get", id="b"),
        request("play", params=["game-1", "place cell.2.2"], id="c"),
    ]
    (reply,) = replies(line(batch))
    assert outline(reply) == [("a", "result"), (None, -32600), ("b", -32601), ("c", "result")]
    assert reply[-1]["result"]["to_move"] == ["o"]


def test_a_batch_past_the_limit_is_refused_whole(replies):
    sent = line([LOAD] * 4) + line([request("new_game", params=["rules-1"], id=1)] * 3)
    assert outline(replies(sent, batch=3)) == [(None, -32600), [(1, -32602)] * 3]


BAD_LINES = {
    "column 20": b'{"jsonrpc": "2.0", method: "about"}',
    "column 2": b"{",
    "column 4": b"{} {}",
    "0xFF": b"\xff\xfe\xfd",
    "byte 4 of the line, 0xE4": '["Härkäniemi"]'.encode("cp1252"),
    "0xED": b'"\xed\xa0\x80"',
    "UTF-16": "{}".encode("utf-16"),
    "NaN": b'{"jsonrpc": "2.0", "method": "about", "id": NaN}',
    "-Infinity": b"[-Infinity]",
    "1e999 is too large": b'{"jsonrpc": "2.0", "method": "about", "id": 1e999}',
    "999... is too large": b"9" * 5000,
    "nested too deeply": b"[" * 200_000 + b"]" * 200_000,
    "limit of 4,000,000 bytes": b" " * 9_000_000 + PING.strip(),
}


@pytest.mark.parametrize("cause", BAD_LINES)
def test_a_bad_line_gets_one_error_that_names_the_cause_and_the_next_is_answered(cause, replies):
    error, after = replies(BAD_LINES[cause] + b"\n" + PING)
    assert outline([error, after]) == [(None, -32700), ("ping", "result")]
    assert cause in error["error"]["message"]


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r", b" \t\r\n\r\n \n"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf", b"\xef\xbb\xbf\r\n"])
def test_marks_line_ends_and_blank_lines_are_forgiven(mark, end, replies):
    sent = mark + PING.strip() + end + mark + PING.strip()
    assert outline(replies(sent)) == [("ping", "result")] * 2


def test_a_line_of_just_the_limit_is_read(replies):
    size = len(PING.strip())
    assert outline(replies(PING + b" " + PING, request_size=size)) == [
        ("ping", "result"),
        (None, -32700),
    ]


def test_a_line_full_of_variants_meets_their_limit(replies):
    (reply,) = replies(line(request("load", params=["keezen", ["teams"] * 100_000], id=1)))
    assert "the limit `variants` is 32" in reply["error"]["message"]


def test_half_a_character_is_refused_under_the_requests_id(replies):
    (reply,) = replies(line(request("load", params=[{"text": "game \ud800"}], id=1)))
    assert outline(reply) == (1, -32602)
    assert "\\ud800" in reply["error"]["message"]


def test_a_bug_is_an_internal_error_and_the_engine_carries_on(replies, monkeypatch, caplog):
    monkeypatch.setattr(Session, "load", lambda self, file: 1 / 0)
    sent = line({**LOAD, "id": 1}) + PING
    assert outline(replies(sent)) == [(1, -32603), ("ping", "result")]
    assert "ZeroDivisionError" in caplog.text


ANY = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.floats(allow_nan=False, allow_infinity=False, max_value=9)
    | st.text(st.characters(), max_size=5)
    | st.sampled_from(["x", "chance", "manual", "place", "random", "hearts", "\udc00", "1"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["text", "name", "a"]), inner, max_size=2)
    ),
    max_leaves=3,
)


@settings(max_examples=12 * settings().max_examples)
@given(st.lists(ANY, min_size=4, max_size=4))
def test_no_parameters_cause_an_internal_error(replies, values):
    sound = {"game": "game-1", "rules": "rules-1", "file": "tic_tac_toe", "bot": "random"}
    sound |= {"move": "place", "seat": "x", "games": 1, "engine": "interpreter"}
    calls = [
        request(method, params={**{n: sound.get(n) for n in takes}, name: value}, id=method)
        for method, takes in protocol.METHODS.items()
        for name in takes
        for value in values
        if (name, value) != ("bot", None)
    ]
    (answers,) = replies(line([LOAD, request("new_game", params=["rules-1"]), *calls]))
    assert len(answers) == len(calls)
    assert [id_ for id_, code in outline(answers) if code == -32603] == []
