"""Tell the answers to a multiple-choice question, such as 1,2, from decimal commas.

An answer is a *single* choice, such as 2, or a *list* of choices, such as 1,2. A list of three
cannot be a number. A list of two can, so it must look like two different choices from the range
on offer, and the choices in such lists must also turn up as singles.
"""

import re
from collections.abc import Collection

_ANSWER = re.compile(r"(0|[1-9][0-9]?)(,[1-9][0-9]?)*")
_LARGEST_ONE_DIGIT_CHOICE = 9


def may_be_choices(texts: Collection[str], delimiter: str | None) -> bool:
    """Return whether all `texts` could be answers, and some of them seem to be lists."""
    if not all(_ANSWER.fullmatch(text) for text in texts):
        return False
    singles = {int(text) for text in texts if "," not in text}
    lists = [_choices_in(text) for text in set(texts) if "," in text]
    if any(len(choices) > 2 for choices in lists):
        return True
    return _pairs_are_choices(lists, singles, delimiter)


def _choices_in(answer: str) -> list[int]:
    return [int(choice) for choice in answer.split(",")]


def _pairs_are_choices(pairs: list[list[int]], singles: set[int], delimiter: str | None) -> bool:
    """Return whether lists of two seem to join choices, and not a whole part and a fraction."""
    offered = _plausible_choices(singles)
    for first, second in pairs:
        if first == second or first not in offered or second not in offered:
            return False
    if delimiter == ",":  # decimal commas are unusual here, so less evidence is enough
        return any(singles.intersection(pair) for pair in pairs)
    is_scale_in_halves = len(pairs) > 1 and all(second == 5 for _, second in pairs)  # 1,5 and 2,5
    if is_scale_in_halves:
        return False
    return any(singles.issuperset(pair) for pair in pairs)


def _plausible_choices(singles: set[int]) -> range:
    """Return the choices that may have been on offer, allowing for many that nobody took alone."""
    lowest = 0 if 0 in singles else 1
    highest = max(_LARGEST_ONE_DIGIT_CHOICE, 2 * max(singles, default=0))
    return range(lowest, highest + 1)
