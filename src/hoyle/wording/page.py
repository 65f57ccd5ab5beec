"""The web page's texts. It fills in their placeholders itself, so they take no inflected forms."""

from typing import Any

from hoyle.wording.catalogue import Catalogue
from hoyle.wording.loader import Given, languages, load_language
from hoyle.wording.templates import placeholders

TEXTS = Catalogue("hoyle.page", "On the web table.")

for _name, _english, *_note in (
    ("language", "Language"),
    ("close", "Close"),
    ("lost", "The server cannot be reached."),
    ("stale", "The game has moved on since then, so nothing was played."),
    ("no_table", "This link leads to no table. It is cut short, or the table has been deleted."),
    ("no_token", "This link is cut short: it needs the part after the #."),
    ("busy", "The server is busy. Try again in a moment."),
    ("too_fast", "That is too many requests. Wait a moment."),
    ("too_heavy", "That takes more time or memory than this server allows."),
    ("unavailable", "The server could not do that, and nothing has changed. Try again."),
    ("full", "The server has no room for another table. Its host can delete old ones."),
    ("retrying", "{problem} Trying again…"),
    # The lobby
    ("welcome", "Pick a game, play it by your house rules, and send each player a link."),
    ("game", "Game"),
    ("fetching", "Fetching the games…"),
    ("group_board_cards", "With a board and cards"),
    ("group_board", "Board games"),
    ("group_cards", "Card games"),
    ("group_other", "Other games"),
    ("one_player", "1 player"),
    ("for_players", "{counts} players", "A range or a list of numbers."),
    ("own_game", "Your own game"),
    ("own_game_text", "Paste a whole rule file."),
    ("house_rules", "House rules"),
    ("paste", "Paste your own rules"),
    ("own_rules", "Your own rules"),
    ("settings", "Settings"),
    ("mistakes", "The rules have mistakes."),
    ("quoted", "“{title}”", "A house rule."),
    ("clashing", "{rules} do not go together. Leave one of them out."),
    ("out_of_range", "{setting}: give a whole number from {low} to {high}."),
    ("players", "Players"),
    ("how_many", "Number of players"),
    ("person", "A person"),
    ("a_bot", "Bot: {bot}"),
    ("bot_random", "random", "Of a bot."),
    ("bot_greedy", "greedy", "Of a bot."),
    ("bot_search", "medium", "Of a bot."),
    ("bot_search_easy", "easy", "Of a bot."),
    ("bot_search_hard", "hard", "Of a bot."),
    ("name", "Name"),
    ("who_plays", "Who plays {seat}"),
    ("name_for", "Name for {seat}"),
    ("by_lot", "Draw the seats by lot"),
    ("partners_by_lot", "The lot also decides who are partners."),
    ("all_together", "Everybody plays on the same side."),
    ("free_take_back", "Allow any move to be taken back"),
    ("free_text", "Even after a roll, a draw or another player's move."),
    ("player", "Player {number}", "One whose seat is still to be drawn."),
    ("start", "Start the game"),
    ("earlier", "Your tables"),
    ("older", "Show older tables"),
    ("finished", "The game is over."),
    ("gone", "This table has been deleted."),
    ("look_back", "Open", "A game that is over."),
    ("links", "Links"),
    ("forget", "Remove", "A table, from the browser's list."),
    (
        "forget_question",
        "The game is not over, and its links are lost with it. Remove it from this list?",
    ),
    ("ready", "The table is ready"),
    ("send_links", "Send each person their own link. Whoever has a link has that seat."),
    (
        "watch_link",
        "Anyone with this link can watch. The seats' links are with whoever set the table.",
    ),
    ("link_for", "Link for {who}"),
    ("spectators", "Spectators"),
    ("play", "Play"),
    ("watch", "Watch"),
    ("copy", "Copy"),
    ("copied", "Copied"),
    ("is_away", "Not at the table now.", "Of a person."),
    ("to_bot", "Let a bot play"),
    ("bot_plays", "A bot has this seat."),
    ("to_person", "Give it back", "A seat, from a bot to its person."),
    ("local_only", "These links work only on this computer."),
    (
        "local_restart",
        "To let in other devices on your network, stop the server and start it again as below. "
        "Your games are kept.",
    ),
    (
        "local_address",
        "Then type this computer's IP address, which is in its network settings, and copy the "
        "links again.",
    ),
    # The game
    ("all_games", "All games"),
    ("rulebook", "Rule book"),
    ("cards", "Cards"),
    ("invite", "Invite"),
    ("table", "Table"),
    ("your_move", "Your move"),
    ("shared", "Shared cards and counters"),
    ("log", "Log"),
    ("menu", "Menu"),
    ("zoom_in", "Zoom in"),
    ("zoom_out", "Zoom out"),
    ("help", "What can I do?"),
    (
        "how_to_move",
        "Click what is lit, or a button. Click something else to learn what it is, or why it"
        " cannot be chosen.",
    ),
    ("recap", "Cards that were just seen"),
    ("earlier_moves", "Show earlier moves"),
    ("sort_by_suit", "Sort by suit"),
    ("sort_by_rank", "Sort by rank"),
    ("resign", "Resign"),
    ("resign_question", "Do you give up this game? That cannot be taken back."),
    ("has_resigned", "resigned", "Of a seat."),
    ("hand_to_bot", "{seat} is away: let a bot play"),
    ("take_seat_back", "A bot plays for you: take your seat back"),
    ("game_over", "Game over"),
    ("play_again", "Play again"),
    ("watch_again", "Watch the next game"),
    ("again_begun", "The next game has begun."),
    ("table_gone", "This table is no longer on the server."),
    ("take_back", "Take back"),
    ("hint", "Hint"),
    ("thinking", "Thinking…"),
    ("hinted", "Hint: {move}"),
    ("watching", "watching", "The viewer has no seat."),
    ("waiting", "Waiting for {seats}…"),
    ("you_win", "You win!"),
    ("wins", "{seat} wins."),
    ("win", "{seats} win.", "More than one has won."),
    ("drawn", "The game is drawn."),
    ("all_lose", "The game is lost."),
    ("scored", "The game ends with a score of {score}."),
    ("score", "Score"),
    ("you", "you", "Of a seat."),
    ("bot", "bot", "Of a seat."),
    ("out", "out", "Of a seat that has dropped out."),
    ("partners", "with {seats}", "A seat's partners."),
    ("not_on_offer", "That card is not on offer now."),
    ("not_now", "You cannot do that now."),
    ("no_move_with", "No move starts with {thing} now. Click what is lit, or a button."),
    (
        "no_move_after",
        "No move has both {picked} and {thing}. Click what is lit, or ✕ to start again.",
    ),
    ("which", "Which move?", "The clicks so far fit more than one."),
    ("unpick", "Start the move again"),
    ("capturing", "{move}, capturing on {places}"),
    ("why_not", "{action}: why not?"),
    ("card_at", "card {position}", "A card that goes by its position."),
    ("route", "to {place} ({length} away)"),
    ("route_by", "to {place} ({length} away, by {places})"),
    ("by", "{move} (by {places})", "The places that a route passes."),
    ("playing_card", "{rank} of {suit}", "For a screen reader."),
    ("spades", "spades"),
    ("hearts", "hearts"),
    ("diamonds", "diamonds"),
    ("clubs", "clubs"),
):
    TEXTS.add(_name, _english, *_note)


def page_texts(given: Given) -> dict[str, Any]:
    """Each text in a language, under the last part of its key, with its placeholders left in."""
    language = load_language(given)
    texts = {
        text.key.rpartition(".")[2]: language(
            text, **{name: f"{{{name}}}" for name in placeholders(text.template)}
        )
        for text in TEXTS
    }
    return {"language": language.code, "languages": languages(), "texts": texts}
