"""Searches of the board, beside plain enumerations of every way, on maps made at random."""

from functools import cache
from itertools import pairwise, permutations
from random import Random

import pytest

import hoyle
from hoyle.rulebook import rulebook
from hoyle.source import Source

ENGINES = ("interpreter", "wasm")
TOWNS = "ABCDEFG"
MAP = """game "Map"
seats red, blue
board:
    places town: {towns}
    links road:
        name  from  to  miles
{roads}
var holder per road: seat or none
var safe per town = true
var found per 1..9 = 0
var order = 0
define mine = way in road where holder[way] is me
action claim(way: road, start: town, goal: town):
    require free: holder[way] is none
    holder[way] = me
    safe[way.from] = not safe[way.from]
    found[1] = if connected(start, goal) over mine then 1 else 0
    found[2] = if connected(start, goal) through safe then 1 else 0
    found[3] = distance(start, goal) over mine counting miles
    found[4] = distance(start, goal) through safe
    found[5] = distance(start, goal) counting miles
    found[6] = longest_trail(mine) counting miles
    found[7] = longest_trail(mine)
    found[8] = count(routes(start, goal) over mine through safe)
    found[9] = sum(length(trip) counting miles for trip in routes(start, goal))
    order = 0
    for each spot in group(start) over mine through safe:
        order = order * 10 + position(spot, town)
flow:
    take turns until no way in road: holder[way] is none: choose claim
"""


def ways(roads, start, goal):
    """The least miles of each way from town to town that visits none twice, by its towns."""
    miles = {}
    for a, b, length in sorted(roads, key=lambda road: -road[2]):
        miles[a, b] = miles[b, a] = length
    between = [town for town in TOWNS if town not in (start, goal)]
    stops = ((start, *via, goal) for n in range(len(TOWNS)) for via in permutations(between, n))
    legs = {way: [miles.get(pair) for pair in pairwise(way)] for way in stops}
    found = {way: sum(parts) for way, parts in legs.items() if None not in parts}
    return {(start,): 0} if start == goal else found


def longest(roads):
    @cache
    def onward(town, used):
        steps = (
            length + onward(b if town == a else a, used | {n})
            for n, (a, b, length) in enumerate(roads)
            if n not in used and town in (a, b)
        )
        return max(steps, default=0)

    return max(onward(town, frozenset()) for town in TOWNS)


def expected(roads, mine, safe, start, goal):
    def safely(found):
        return [way for way in found if safe.issuperset(way[1:])]

    own, every = ways(mine, start, goal), ways(roads, start, goal)
    group = [n for n, town in enumerate(TOWNS, 1) if safely(ways(mine, start, town))]
    return [
        bool(own),
        start in safe and bool(safely(every)),
        min(own.values(), default=-1),
        min((len(way) - 1 for way in safely(every)), default=-1),
        min(every.values(), default=-1),
        longest(mine),
        longest([(a, b, 1) for a, b, _ in mine]),
        len(safely(own)) * (start != goal),
        sum(every.values()),
        int("".join(map(str, group))),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_each_search_finds_what_listing_every_way_does(seed):
    rng = Random(seed)
    roads = {f"r{n}": (*rng.sample(TOWNS, 2), rng.randint(0, 6)) for n in range(10 + 3 * seed)}
    rows = "\n".join(f"        {name}  {a}  {b}  {miles}" for name, (a, b, miles) in roads.items())
    rules = hoyle.loads(MAP.format(towns=", ".join(TOWNS), roads=rows))
    for _ in range(2):
        games, safe = [rules.new_game(engine=engine) for engine in ENGINES], set(TOWNS)
        order = rng.sample(sorted(roads), len(roads))
        for turn, name in enumerate(order):
            start, goal = rng.choices(TOWNS, k=2)
            safe ^= {roads[name][0]}
            mine = [roads[each] for each in order[turn % 2 : turn + 1 : 2]]
            right = expected(roads.values(), mine, safe, start, goal)
            for game in games:
                game.play(f"claim {name} {start} {goal}")
                held = game.view("red")["vars"]
                assert [*(held[f"found.{n}"] for n in range(1, 10)), held["order"]] == right


def lattice(size, limits=None):
    """A game on a square lattice of links, whose one move measures its longest trail."""
    cells = [(x, y) for x in range(size) for y in range(size)]
    pairs = [(a, b) for a in cells for b in cells if (b[0] - a[0], b[1] - a[1]) in ((0, 1), (1, 0))]
    rows = "\n".join(f"        t{a[0]}_{a[1]}  t{b[0]}_{b[1]}" for a, b in pairs)
    return hoyle.loads(
        f"""game "Lattice"
seats ann
board:
    places town: {", ".join(f"t{x}_{y}" for x, y in cells)}
    links road:
        from  to
{rows}
var open per road = true
var trail = 0
action measure: trail = longest_trail(open)
flow:
    take one turn each: choose measure
""",
        limits=limits,
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_the_longest_trail_is_found_on_a_map_with_too_many_ways_to_walk(engine):
    game = lattice(6).new_game(engine=engine)
    game.play("measure")
    # Of the 60 links, one must go for each pair of the 16 odd towns, but for the trail's two ends.
    assert game.view("ann")["vars"]["trail"] == 60 - 7


@pytest.mark.parametrize("engine", ENGINES)
def test_the_longest_trail_is_counted_as_work(engine):
    game = lattice(5, hoyle.Limits(work=500)).new_game(engine=engine)
    with pytest.raises(hoyle.PlayFault, match="finding the longest trail takes more work"):
        game.play("measure")


SNAKE = """game "Snake"
seats ann
setting size = 5
board:
    grid cell size by size
var wall per cell = it.row mod 2 = 0 and it.column is not (if it.row mod 4 = 0 then 1 else size)
var sizes per 1..2 = 0
define free = spot in cell where not wall[spot]
action fill:
    let corridor = group(cell[1][1]) through free
    for each spot in corridor: wall[spot] = true
    sizes[1] = count(corridor)
    sizes[2] = count(free)
flow:
    take one turn each: choose fill
"""


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("size", [7, 11, 13, 19])
def test_a_group_winds_across_any_board_and_stays_as_it_was_found(size, engine):
    game = hoyle.loads(SNAKE, settings={"size": size}).new_game(engine=engine)
    game.play("fill")
    held = game.view("ann")["vars"]
    assert (held["sizes.1"], held["sizes.2"]) == (size * (size + 1) // 2 + size // 2, 0)


def test_the_components_give_each_link_and_what_can_claim_it():
    rows = "        old  A  B  3\n        new  B  A  2"
    rules = hoyle.loads(MAP.format(towns="A, B", roads=rows))
    board = rules.components()["board"]
    new = {"name": "new", "table": "road", "from": "B", "to": "A", "columns": {"miles": 2}}
    assert board["named_links"][1] == new and board["links"] == [["A", "B"], ["B", "A"]]
    assert [(c["name"], len(c["values"])) for c in board["claims"]] == [("holder", 2)]


def test_a_house_rule_adds_changes_and_removes_links():
    house = Source(
        "house.rules",
        """variant "House" of railways
add to track:
    from   to     length  colour
    Hanko  Turku  1       red
set 'Hanko-Helsinki'.length = 2
remove 'Kotka-Kouvola'
remove Kemi from town
remove 'Turku-Kemi'
""",
    )
    links = hoyle.load("railways", [house]).components()["board"]["named_links"]
    lengths = {link["name"]: link["columns"]["length"] for link in links}
    assert (lengths["Hanko-Turku"], lengths["Hanko-Turku/2"], lengths["Hanko-Helsinki"]) == (
        2,
        1,
        2,
    )
    assert {"Kotka-Kouvola", "Oulu-Kemi", "Kemi-Rovaniemi"}.isdisjoint(lengths)


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (
            "not connected(way.from, A) over road",
            "the road's start is not joined to A over the roads",
        ),
        ("distance(A, B) counting miles > 3", "the distance from A to B by miles is more than 3"),
        ("longest_trail(road) = 2", "the longest trail along the roads is 2"),
    ],
)
def test_the_rule_book_puts_a_search_in_words(test, words):
    text = MAP.format(towns="A, B", roads="        old  A  B  3")
    steps = text[text.index("    safe[way.from]") : text.index("flow:")]
    rules = hoyle.loads(text.replace(steps, f"    if {test}: me gets another turn\n"))
    assert f"If {words}: Take another turn." in rulebook(rules)
