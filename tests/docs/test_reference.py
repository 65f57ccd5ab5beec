"""The manual shows the whole language in files that run, and its index leads to each word."""

import re
import textwrap
from collections import defaultdict
from pathlib import Path

import pytest
from lark.parsers.lalr_interactive_parser import InteractiveParser

from hoyle.check.expressions.functions import FUNCTIONS
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.syntax.decoding import tidy
from hoyle.syntax.grammar import grammar
from hoyle.syntax.layout import read_rule
from hoyle.syntax.lines import rules_of

DOCS = Path(__file__).parents[2] / "docs"
WHOLE_FILE = re.compile(
    r"^( *)```hoyle.*\n(\s*(?:language \d+\s+)?(?:game|variant) (?s:.*?))^\1```", re.MULTILINE
)
WORDS = grammar().keywords | {f"{name}()" for name in FUNCTIONS}


def read(text):
    """The trees of a file's rules."""
    source = tidy(Source("block.rules", textwrap.dedent(text)))
    return [read_rule(lines, source, Limits()) for lines in rules_of(source)]


@pytest.fixture(scope="module")
def shown():
    """By page: the keywords, `functions()` and `<forms>` of the grammar in its whole rule files.

    A keyword counts only where the parser takes it for one, and not as a name or in a sentence.
    """
    found = defaultdict(set)
    feed = InteractiveParser.feed_token

    def noting(parser, token):
        if grammar().literals.get(token.value) == token.type:
            found[page.name].add(token.value)
        return feed(parser, token)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(InteractiveParser, "feed_token", noting)
        for page in DOCS.glob("*.md"):
            for _, text in WHOLE_FILE.findall(page.read_text(encoding="utf-8")):
                for tree in read(text):
                    found[page.name] |= {f"<{each.data}>" for each in tree.iter_subtrees()}
                    found[page.name] |= {f"{call.children[0]}()" for call in tree.find_data("call")}
    return found


def test_each_keyword_and_function_is_used_in_a_whole_rule_file(shown):
    assert WORDS - set().union(*shown.values()) == set()


def test_each_form_of_the_grammar_is_used_in_a_whole_rule_file(shown):
    forms = {f"<{rule.alias}>" for rule in grammar().parser.rules if rule.alias}
    assert "<drops_out>" in forms
    assert forms - set().union(*shown.values()) == set()


def test_the_index_leads_from_each_word_to_a_page_that_uses_it(shown):
    index = (DOCS / "language.md").read_text(encoding="utf-8").partition("## Index")[2]
    found = set()
    for entry, page in re.findall(r"\[`(.+?)`.*?\]\(([^#)]*)", index):
        found |= set(entry.split()) & shown[page or "language.md"]
    assert WORDS - found == set()
