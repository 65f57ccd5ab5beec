"""Parkkipeli in a pygame window, in Finnish, against two bots.

It holds no rule and takes no name or sentence apart. The map comes from the components, the cards,
figures and question from the view, the buttons from the legal moves, and the log from the story.

    pip install pygame-ce
    python examples/pygame_parkkipeli.py [SEED]
"""

import sys
import textwrap
from collections import Counter

import pygame

import hoyle
from hoyle import bots
from hoyle.types import Thing, View

SIZE = (1360, 720)
MAP = pygame.Rect(0, 0, 700, 500)
LOG = pygame.Rect(0, 500, 700, 220)
PANEL = pygame.Rect(712, 8, 640, 704)
SEA, LAND, PAPER, INK, PALE, LIT = "#bcd9e6", "#e8d9a8", "#faf6ec", "#222222", "#d9d2c0", "#d9480f"
FONTS = "dejavusans,verdana"
LINE = 18
BUTTONS_SHOWN = 8


class Window:
    """One person's screen. The other seats are played by bots."""

    def __init__(self, seed: int | None = None, bot: str = "greedy") -> None:
        rules = hoyle.load("parkkipeli", language="fi")
        self.game = rules.new_game(players=3, seed=seed)
        self.me, self.bot = self.game.seats[0], bots.make(bot, seed)
        self.box = rules.components(self.game.seats)
        self.buttons: list[tuple[pygame.Rect, hoyle.Move]] = []
        self.story: list[str] = []
        self.events_told = self.scroll = self.cards_scroll = self.cards_top = 0

        board = self.box["board"]
        self.routes = {route["name"]: route["places"] for route in board["routes"]}
        self.harbours = {route["end"] for route in board["routes"]}
        self.colours = {seat["name"]: seat["colour"] for seat in self.box["seats"]}
        right, bottom = map(max, zip(*board["positions"].values(), strict=True))
        self.points = {
            place: pygame.Vector2(60 + x / right * (MAP.w - 120), 35 + y / bottom * (MAP.h - 80))
            for place, (x, y) in board["positions"].items()
        }
        pygame.display.init()
        pygame.font.init()
        pygame.display.set_caption(self.box["title"])
        self.screen = pygame.display.set_mode(SIZE)
        self.font = pygame.font.SysFont(FONTS, 13)
        self.bold = pygame.font.SysFont(FONTS, 14, bold=True)

    def step(self) -> bool:
        """Handles input, lets one bot move, and draws. Gives false once the window is closed."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
            if clicked and (move := self.move_at(event.pos)):
                self.game.play(move)
                self.buttons, self.scroll, self.cards_scroll = [], 0, 0
            elif event.type == pygame.MOUSEWHEEL and pygame.mouse.get_pos()[1] < self.cards_top:
                self.scroll -= event.y
            elif event.type == pygame.MOUSEWHEEL:
                self.cards_scroll = max(0, self.cards_scroll - 2 * LINE * event.y)
        if seat := next((seat for seat in self.game.to_move if seat != self.me), None):
            self.game.play(bots.ask(self.bot, self.game, seat))
        self.draw(self.game.view(self.me))
        return True

    def move_at(self, point: tuple[int, int]) -> hoyle.Move | None:
        return next((move for area, move in self.buttons if area.collidepoint(point)), None)

    def draw(self, view: View) -> None:
        pointed = self.move_at(pygame.mouse.get_pos())
        self.screen.fill(PAPER)
        self.draw_map(view, pointed)
        self.draw_log()
        y = self.draw_figures(view, PANEL.top)
        self.cards_top = self.draw_question(view, y + 8) + 8
        self.screen.set_clip(PANEL.move(0, self.cards_top - PANEL.top))
        self.draw_cards(view, self.cards_top - self.cards_scroll)
        self.screen.set_clip(None)
        pygame.display.flip()

    def draw_map(self, view: View, pointed: hoyle.Move | None) -> None:
        self.screen.fill(SEA, MAP)
        for start, end in self.box["board"]["links"]:
            pygame.draw.aaline(self.screen, "#4a7c94", self.points[start], self.points[end])
        for argument in pointed.arguments if pointed else ():
            if argument.sort == "route":
                way = [self.points[place] for place in self.routes[str(argument.value)]]
                pygame.draw.lines(self.screen, LIT, False, way, 4)
            elif argument.sort == "place":
                pygame.draw.circle(self.screen, LIT, self.points[str(argument.value)], 18, 3)
        for place, point in self.points.items():
            pygame.draw.circle(self.screen, LAND, point, 13 if place in self.harbours else 4)
            if place in self.harbours:
                name = self.font.render(self.words(place), True, INK)
                self.screen.blit(name, name.get_rect(midtop=(point.x, point.y + 14)))
        crowd = Counter[str]()
        for piece in self.box["pieces"]:
            if isinstance(place := view["pieces"][piece["name"]]["at"], str):
                x, y = self.points[place] + pygame.Vector2(11 * crowd[place], 2)
                crowd[place] += 1
                sail = [(x - 7, y), (x + 7, y), (x, y - 22)]
                pygame.draw.polygon(self.screen, self.colours.get(piece.get("owner"), INK), sail)
                pygame.draw.polygon(self.screen, INK, sail, 1)

    def draw_log(self) -> None:
        events = self.game.history(self.me, since=self.events_told)
        self.events_told += len(events)
        for paragraph in self.game.narrate(events):
            self.story += textwrap.wrap(" ".join(s["text"] for s in paragraph["sentences"]), 92)
        for row, line in enumerate(self.story[-(LOG.h // LINE) :]):
            self.screen.blit(self.font.render(line, True, INK), (8, LOG.top + 3 + LINE * row))

    def draw_figures(self, view: View, y: int) -> int:
        for seat in self.game.seats:
            figures = view["figures"].values()
            about = [f["text"] for f in figures if (f["about"], f["subject"]) == ("seat", seat)]
            pygame.draw.circle(self.screen, self.colours[seat], (PANEL.left + 6, y + 7), 6)
            y = self.write(f"{self.words(seat)}: {', '.join(about)}", y, indent=18)
        return y

    def draw_question(self, view: View, y: int) -> int:
        """The prompt, with a button for each move. The wheel scrolls a long list."""
        self.buttons = []
        if view["prompt"] is None:
            endings = [
                event.text for event in self.game.last_events(self.me) if event.kind == "end"
            ]
            return self.write(" ".join(endings), y, self.bold)
        y = self.write(view["prompt"]["text"], y, self.bold) + 4
        moves = self.game.legal_moves(self.me)
        self.scroll = max(0, min(self.scroll, len(moves) - BUTTONS_SHOWN))
        for move in moves[self.scroll : self.scroll + BUTTONS_SHOWN]:
            area = pygame.Rect(PANEL.left, y, PANEL.w, LINE * len(self.lines(move.label)) + 5)
            pygame.draw.rect(self.screen, PALE, area, border_radius=5)
            self.buttons.append((area, move))
            y = self.write(move.label, y + 5, indent=8) + 3
        if len(moves) > BUTTONS_SHOWN:
            y = self.write(f"{self.scroll + 1}-{self.scroll + BUTTONS_SHOWN} / {len(moves)}", y)
        return y

    def draw_cards(self, view: View, y: int) -> None:
        """The person's own zones, with each different card and its text. The wheel scrolls."""
        for name, zone in view["zones"].items():
            if zone["cards"] and self.box["names"][name]["owner"] == self.me:
                y = self.write(self.words(name), y, self.bold)
                different: dict[str, Thing] = {card["name"]: card for card in zone["cards"]}
                for card in different.values():
                    title = f"{zone['cards'].count(card)} x {self.words(card['name'])}"
                    y = self.write(f"{title}: {card['text']}", y, indent=8) + 2

    def words(self, name: str) -> str:
        return self.box["names"][name]["words"]

    def lines(self, text: str, font: pygame.font.Font | None = None) -> list[str]:
        return textwrap.wrap(text, 72 if font else 88)

    def write(
        self, text: str, y: int, font: pygame.font.Font | None = None, indent: int = 0
    ) -> int:
        """Writes in the panel, and gives the height at which the next text begins."""
        for line in self.lines(text, font):
            self.screen.blit((font or self.font).render(line, True, INK), (PANEL.left + indent, y))
            y += LINE
        return y


if __name__ == "__main__":
    window = Window(int(sys.argv[1]) if sys.argv[1:] else None)
    clock = pygame.time.Clock()
    while window.step():
        clock.tick(30 if window.me in window.game.to_move else 4)
