"""The sizes past which input is refused."""

from occamtree.errors import InputError

LIMITS = {
    "rows": 30_000_000,  # a row's rank has 25 bits in a sorted column
    "columns": 100_000,
    "cells": 1_000_000_000,
    "levels": 1_000_000,
    "classes": 4_096,  # a class has 12 bits in a sorted column
    "class weights": 500_000_000,  # nodes or levels, times classes
    "soft labels": 100_000_000,  # rows times classes, for each of which a teacher has a probability
    "levels in rules": 10_000_000,  # each rule repeats the sets on its path
    "bytes": 4_000_000_000,  # of a file, once downloaded and decompressed
}


def check_limit(kind: str, count: int, place: object) -> None:
    """Raise an InputError that names `place` if `count` is over the limit for its `kind`."""
    if count > LIMITS[kind]:
        raise InputError(f"{place}: {count:,} {kind}, but the limit is {LIMITS[kind]:,}")
