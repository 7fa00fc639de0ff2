"""The lines of C4.5's files: `|` starts a comment, `\\` escapes, and a full stop may end them.

Few lines have an escape, so each function takes a quick way for those that have none.
"""

import re
from collections.abc import Iterable

from occamtree.data.read.csv_rows import as_csv

_BEFORE_COMMENT = re.compile(r"(?:\\.|[^|])*")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPE_OR_CHARACTER = re.compile(r"\\.|.", re.DOTALL)
_FINAL_FULL_STOP = re.compile(r"(?<!\\)\.$")


def uncommented(line: str) -> str:
    """Return a line without its comment and its outer white space."""
    if "\\" not in line:
        return line.partition("|")[0].strip()
    return _BEFORE_COMMENT.findall(line)[0].strip()


def split_fields(text: str, separator: str) -> list[str]:
    """Cut `text` at each separator that is not escaped, leaving the escapes in."""
    if "\\" not in text:
        return text.split(separator)
    fields = [""]
    for token in _ESCAPE_OR_CHARACTER.findall(text):
        if token == separator:
            fields.append("")
        else:
            fields[-1] += token
    return fields


def unescaped(text: str) -> str:
    """Return a name as C4.5 sees it: without escapes, and with each run of spaces as one."""
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    return " ".join(text.split())


def cases_as_csv(lines: Iterable[str]) -> bytes:
    """Rewrite the lines of a file of cases as CSV, line for line."""
    return as_csv(_case_fields(line) for line in lines)


def _case_fields(line: str) -> list[str]:
    """Return the values on a line of cases; a blank line or a comment has none."""
    case = _FINAL_FULL_STOP.sub("", uncommented(line))
    if not case:
        return []
    return [unescaped(field) for field in split_fields(case, ",")]


def has_c45_syntax(lines: list[str]) -> bool:
    """Return whether `lines`, none blank, have what CSV would misread: full stops or comments."""
    contents = [uncommented(line) for line in lines]
    cases = [content for content in contents if content]
    if not cases or not all("," in case for case in cases):
        return False
    has_comment_lines = len(cases) < len(lines)
    return has_comment_lines or all(case.endswith(".") for case in cases)
