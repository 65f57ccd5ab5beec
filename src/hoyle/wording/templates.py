"""Templates as they are written: `{name}`, `{name:form}`, and `{{` or `}}` for a brace."""

import re
from collections.abc import Container

from hoyle.core.texts import Placeholder, Template

_PART = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")


def parse(written: str, known: Container[str] | None = None) -> Template:
    """Raises `ValueError` for a lone brace. Only a placeholder that is `known` can have a form.

    Examples:
        >>> parse("to {way.end:illative}", {"way.end"})
        ('to ', Placeholder(name='way.end', form='illative'))
    """
    parts: list[str | Placeholder] = []
    for part in _PART.findall(written):
        if part in ("{", "}"):
            raise ValueError(f"this has a `{part}` with no partner")
        if part in ("{{", "}}"):
            parts.append(part[0])
        elif part.startswith("{"):
            whole = part[1:-1].strip()
            name, _, form = (each.strip() for each in whole.rpartition(":"))
            inflected = known is not None and whole not in known and name in known
            parts.append(Placeholder(name, form) if inflected else Placeholder(whole))
        else:
            parts.append(part)
    return tuple(parts)


def source(template: Template) -> str:
    """An English template as a PO file has it."""
    return "".join(
        part.replace("{", "{{").replace("}", "}}") if isinstance(part, str) else f"{{{part.name}}}"
        for part in template
    )


def placeholders(template: Template) -> list[str]:
    return [part.name for part in template if isinstance(part, Placeholder)]
