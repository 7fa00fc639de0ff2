"""Printed rules, applied as a careful reader would."""

import re

import pandas as pd


def apply_rules(text, frame):
    """For each row, the outcomes of the rules that it meets."""
    rules = [re.fullmatch(r"if (.*) then (\S+) \(.*", line) for line in text.splitlines()]
    rules = [(rule[1].split(" and "), rule[2]) for rule in rules if rule]
    rows = frame.to_dict("records")
    return [[then for tests, then in rules if all(meets(t, row) for t in tests)] for row in rows]


def meets(test, row):
    test = test.strip("()")
    name = next(word for word in test.split() if word in row)
    value, plain = row[name], test.removesuffix(" or missing")
    if pd.isna(value):
        return plain != test or test.endswith("is missing")
    if plain.endswith(("is missing", "is known")):
        return plain.endswith("known")
    if levels := re.fullmatch(rf"{name} (=|!=|in|not in) {{?(.*?)}}?", plain):
        text = str(value).removesuffix(".0")
        return (text in levels[2].split(", ")) == (levels[1] in ("=", "in"))
    return eval(plain, {name: value})
