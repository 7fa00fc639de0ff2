"""Clocks, and tables of what they show."""

import time


def seconds(action, patience=1.0):
    """The best of as many tries as fit in `patience` seconds."""
    times = []
    while sum(times) < patience and len(times) < 2000:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(value):
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1e3:.3g} ms"


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
