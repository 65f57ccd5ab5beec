"""A server words its games in its language."""


def test_events_are_in_the_servers_language(own_server):
    rules = {"text": 'variant "Same" of keezen\n'}
    server = own_server(language="fi")
    for order in ({}, rules):
        events = server.open("keezen", "red", "blue", **order)["red"].state()["events"]
        assert events[-1]["text"].startswith("Vuorossa on ")
