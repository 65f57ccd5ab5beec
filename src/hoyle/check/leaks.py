"""Warns of the leaks that the analysis finds, unless a `discloses` excuses them."""

from collections.abc import Iterator

from attrs import evolve

from hoyle.analysis.leaks import Leak, TooLarge, find_leaks
from hoyle.analysis.taint import Channel, Origin
from hoyle.check.environment import Environment
from hoyle.core.program import Program
from hoyle.errors import Problem, did_you_mean
from hoyle.source import Span
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import Message, Name
from hoyle.syntax.walk import walk
from hoyle.variants.draft import key_of

_SECRETS = {
    Origin.ZONE: "hidden cards of `{}`",
    Origin.FACE_DOWN: "cards that may lie face down in `{}`",
    Origin.VARIABLE: "the hidden variable `{}`",
    Origin.ROLL: "the secret roll `{}`",
    Origin.CHOICE: "the secret choice `{}`",
    Origin.OPEN_ROLL: "the roll `{}`",
    Origin.OPEN_CHOICE: "the choice `{}`",
}

_WORDS = {
    Channel.MOVES: (
        "the list of legal moves tells the chooser about {secret}",
        "allow the move and then test with `if`, or `show` it to the chooser first",
    ),
    Channel.REFUSAL: ("this refusal tells the player about {secret}", "leave it out of the words"),
    Channel.PROMPT: (
        "this question tells the chooser about {secret}",
        "leave it out of the choice",
    ),
    Channel.LABEL: ("this label tells the chooser about {secret}", "leave it out of the words"),
    Channel.FIGURE: (
        "this figure tells {viewers} about {secret}",
        "add `, seen by its owner`, or if it is meant, `, seen by everybody`",
    ),
    Channel.SENTENCE: (
        "this sentence tells {viewers} about {secret}",
        "`show` it first, or write `say ... to` a seat that sees it",
    ),
    Channel.VARIABLE: (
        "the variable `{subject}` tells {viewers} about {secret}",
        "`show` it first, or give `{subject}` a narrower `seen by`",
    ),
    Channel.BOOKKEEPING: (
        "bookkeeping, which bots may read, here keeps something about {secret}",
        "write `seen by nobody` in place of `bookkeeping`",
    ),
    Channel.EVENT: ("what this step names tells {viewers} about {secret}", "`show` it first"),
    Channel.OCCURRENCE: (
        "whether this happens tells {viewers} about {secret}",
        "do the same for every seat, or `show` it first",
    ),
    Channel.NO_SECRET: (
        "`{subject}` is hidden, but everybody sees {secret} that sets it",
        "write `roll secretly`",
    ),
}
_PRIVATE_FIGURE = "show only what its seats see, or if it is meant, name them: `seen by owner`"
_HEADED = rules.Action | rules.Reaction | rules.Trigger
"""The rules whose first line can give something away."""
_MOST_NOTES = 4


def warn_of_leaks(env: Environment, program: Program) -> None:
    """One warning for each place that gives a secret away, or for the test that decides it."""
    marks = [*_marks(env)]

    def meant(secret: str, span: Span) -> bool:
        return any(name == secret and _within(span, place) for name, place in marks)

    # To name the seats, or `everybody`, is to say that they are meant to know.
    figures = {
        rule.name.text: rule.name.span
        for rule in env.rules_of(rules.Figure)
        if rule.seen_by != "everybody" and not isinstance(rule.seen_by, rules.Viewers)
    }
    try:
        leaks = find_leaks(program, meant, figures)
    except TooLarge as stopped:
        leaks, message = stopped.args[0], "these rules are too large to be checked fully for leaks"
        env.report.warn(
            env.rules_of(rules.Flow)[0].span, message, "`hoyle test` still looks for some"
        )
    _warn_of_stray_marks(env)
    by_cause: dict[Span, list[Problem]] = {}
    for leak in sorted(leaks, key=_order):
        problem = _worded(env, leak)
        if hiding := _hidden_by_a_variant(env, leak, problem.span):
            told = by_cause.setdefault(hiding.span, [])
            if all(each.span != problem.span for each in told):
                told.append(Problem(problem.span, problem.message, _variants_mend(env, leak)))
        else:
            env.report.warn(problem.span, problem.message, problem.hint, *problem.related)
    for span, told in by_cause.items():
        message = f"this hides what {env.ruleset.title} still gives away"
        env.report.warn(span, message, "change what is shown below too", *told[:_MOST_NOTES])


def _order(leak: Leak) -> tuple[object, ...]:
    places = (leak.span, *filter(None, [leak.condition]), *leak.path)
    where = [(place.source.name, place.line, place.column) for place in places]
    return bool(leak.condition), where[0], leak.channel.value, leak.secret, -len(where), where


def _worded(env: Environment, leak: Leak) -> Problem:
    viewers = "everybody" if leak.to_everybody else "a seat"
    secret = _SECRETS[leak.origin].format(leak.secret)
    message, mend = (
        words.format(secret=secret, viewers=viewers, subject=leak.subject)
        for words in _WORDS[leak.channel]
    )
    span, test = _place(env, leak), leak.condition and _first_line(leak.condition)
    notes = [Problem(_first_line(step), "it comes by way of this") for step in leak.path]
    if test and leak.channel is Channel.MOVES:
        notes.append(Problem(test, "this test decides it"))
    elif test:
        notes.append(Problem(span, "this is seen, or not, as the test decides"))
        message = f"what this test decides tells {viewers} about {secret}"
        span, mend = test, _WORDS[Channel.OCCURRENCE][1]
    elif (leak.channel, leak.origin, span) == (Channel.MOVES, Origin.ZONE, leak.span):
        mend = "`deal 1` takes a card unseen; for a look, `show` the cards to the chooser first"
    elif leak.origin is Origin.OPEN_CHOICE:
        mend = "write `choose secretly` or `secret action`"
    hint = f"{mend}; if it is meant, write `discloses {leak.secret}` above"
    if leak.channel is Channel.FIGURE:
        hint = mend if leak.to_everybody else _PRIVATE_FIGURE
    by_line = {(note.span.source, note.line): note for note in notes}
    by_line.pop((span.source, span.line), None)
    return Problem(span, message, hint, (*by_line.values(),)[-_MOST_NOTES:])


def _place(env: Environment, leak: Leak) -> Span:
    """The words that are at fault, or else the line of the step."""
    field = {Channel.REFUSAL: "refusal", Channel.PROMPT: "asking", Channel.LABEL: "label"}.get(
        leak.channel, "message" if leak.channel is Channel.SENTENCE else ""
    )
    for node in env.nodes if field else ():
        if isinstance(words := getattr(node, field, None), Message):
            name = getattr(node, "name", None)
            if leak.span in (getattr(node, "span", None), getattr(name, "span", None)):
                return words.span
    for node in env.nodes if leak.channel is Channel.MOVES else ():
        if isinstance(node, steps.Require) and node.span == leak.span:
            return node.condition.span
    return _first_line(leak.span)


def _first_line(span: Span) -> Span:
    if span.end_line == span.line:
        return span
    end = len(span.source.text.split("\n")[span.line - 1].rstrip()) + 1
    return evolve(span, end_line=span.line, end_column=end)


def _within(inner: Span, outer: Span) -> bool:
    start, end = (outer.line, outer.column), (outer.end_line, outer.end_column)
    return inner.source == outer.source and start <= (inner.line, inner.column) < end


def _marks(env: Environment) -> Iterator[tuple[str, Span]]:
    """Each secret that is marked, with each place that the mark covers.

    That is the rest of its block, but for what another variant has put there. At the top of a
    rule it is also the rule's first line and its label.
    """
    if not any(isinstance(node, steps.Discloses) for node in env.nodes):
        return
    for node in env.nodes:
        blocks = (getattr(node, field, None) for field in ("body", "then", "otherwise"))
        for block in (each for each in blocks if isinstance(each, tuple)):
            for spot, mark in enumerate(block):
                if not isinstance(mark, steps.Discloses):
                    continue
                places = [each.span for each in walk(block[spot:]) if isinstance(each, steps.Step)]
                if isinstance(node, _HEADED) and all(map(_is_condition, block[:spot])):
                    places.append(_first_line(node.span))
                    places += (each.span for each in getattr(node, "parameters", ()))
                files = mark.span.source, env.ruleset.span.source
                covered = (place for place in places if place.source in files)
                yield from ((name.text, place) for place in covered for name in mark.secrets)


def _is_condition(step: steps.Step) -> bool:
    return isinstance(step, steps.Require | steps.Let | steps.Discloses)


def _warn_of_stray_marks(env: Environment) -> None:
    kinds = rules.Zone | rules.Variable | steps.Roll | steps.Parameter
    known = {node.name.text for node in env.nodes if isinstance(node, kinds)}
    for mark in (node for node in env.nodes if isinstance(node, steps.Discloses)):
        for name in mark.secrets:
            if name.text not in known:
                message = f"there is no zone, variable, roll or choice called `{name.text}`"
                env.report.warn(name.span, message, did_you_mean(name.text, known))


def _hidden_by_a_variant(env: Environment, leak: Leak, span: Span) -> Name | None:
    """The variant's declaration that has made a line of the game's own into a leak."""
    game = env.ruleset.span.source
    parts = [r for r in env.ruleset.rules if isinstance(r, rules.Zone | rules.Variable)]
    for name in (leak.moved_to, leak.secret) if span.source == game else ():
        for rule in parts:
            if rule.name.text == name and rule.span.source != game:
                return rule.name
    return None


def _variants_mend(env: Environment, leak: Leak) -> str:
    for rule in env.ruleset.rules:
        inside = [node for node in walk(rule) if isinstance(node, steps.Step)]
        if any(step.span == (leak.condition or leak.span) for step in inside):
            head = f"in {key_of(rule)[1] or 'flow'}:"
            mark = f"if it is meant, `{head} at start: discloses {leak.secret}`"
            says = [s.span for s in inside if isinstance(s, steps.Say)]
            if leak.channel is not Channel.SENTENCE or leak.span not in says or leak.condition:
                return mark
            number = f" {says.index(leak.span) + 1}" if says[1:] else ""
            return f'write `{head} replace say{number} "..."`, or {mark}'
    return ""
