"""Each reader of a table has a language."""


def test_events_are_in_the_servers_language(own_server):
    rules = {"text": 'variant "Same" of keezen\n'}
    server = own_server(language="fi")
    for order in ({}, rules):
        events = server.open("keezen", "red", "blue", **order)["red"].state()["events"]
        assert events[-1]["text"].startswith("Vuorossa on ")
    texts = server.http.get("api/texts", headers={"Accept-Language": "en-GB"}).json()
    assert texts["texts"]["hint"] == "Vihje"


def test_two_seats_read_one_table_in_different_languages(server):
    seats = server.open("keezen", "red", "blue")
    assert seats["red"].state(language="fi")["events"][-1]["text"] == "Vuorossa on punainen."
    assert seats["blue"].state()["events"][-1]["text"] == "It is red's turn."


def test_the_page_takes_the_first_bundled_language_that_the_browser_prefers(server):
    reply = server.http.get("api/texts", headers={"Accept-Language": "sv-FI, fi;q=0.9, en;q=0.8"})
    assert reply.json()["chosen"] == "fi"


def test_a_language_is_never_a_path(server):
    reply = server.http.get("api/games", params={"language": "rulesets/keezen.fi.po"})
    assert (reply.status_code, reply.json()["error"]) == (400, "bad_request")
