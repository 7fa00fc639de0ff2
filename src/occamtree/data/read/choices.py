"""Tell the answers to a multiple-choice question, such as 1,2, from decimal commas."""

import re
from collections.abc import Collection

_CHOICES = re.compile(r"(0|[1-9][0-9]?)(,[1-9][0-9]?)*")


def may_be_choices(texts: Collection[str], delimiter: str | None) -> bool:
    """Whether all `texts` could list choices, and some join choices that also stand alone."""
    if not all(map(_CHOICES.fullmatch, texts)):
        return False
    alone = {int(text) for text in texts if "," not in text}
    lists = [list(map(int, text.split(","))) for text in set(texts) if "," in text]
    if any(len(parts) > 2 for parts in lists):
        return True
    offered = range(0 if 0 in alone else 1, max(9, 2 * max(alone, default=0)) + 1)
    if any(a == b or a not in offered or b not in offered for a, b in lists):
        return False
    if delimiter == ",":  # decimal commas are unusual here, so less evidence is enough
        return any(alone.intersection(parts) for parts in lists)
    are_halves = len(lists) > 1 and all(second == 5 for _, second in lists)
    return not are_halves and any(map(alone.issuperset, lists))
