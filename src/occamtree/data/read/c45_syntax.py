"""The lines of C4.5's files: `|` starts a comment, `\\` escapes, and a full stop may end them."""

import re

_CONTENT = re.compile(r"(?:\\.|[^|])*")
_FULL_STOP = re.compile(r"(?<!\\)\.$")


def uncommented(line: str) -> str:
    if "\\" not in line:
        return line.partition("|")[0].strip()
    return _CONTENT.findall(line)[0].strip()


def fields(text: str, separator: str = ",") -> list[str]:
    """Cut `text` at each separator that is not escaped, leaving the escapes in."""
    if "\\" not in text:
        return text.split(separator)
    parts = [""]
    for token in re.findall(r"\\.|.", text, re.DOTALL):
        if token == separator:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def unescaped(text: str) -> str:
    """A name as C4.5 sees it: without escapes, and with each run of spaces as one."""
    return " ".join((re.sub(r"\\(.)", r"\1", text) if "\\" in text else text).split())


def case_fields(line: str) -> list[str]:
    content = _FULL_STOP.sub("", uncommented(line))
    return [unescaped(cell) for cell in fields(content)] if content else []


def is_used(lines: list[str]) -> bool:
    """Whether a file's first lines have what CSV would misread: full stops or comments."""
    cases = [case for case in map(uncommented, lines) if case]
    if not cases or not all("," in case for case in cases):
        return False
    return all(case.endswith(".") for case in cases) or len(cases) < len(lines)
