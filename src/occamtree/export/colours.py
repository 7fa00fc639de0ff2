"""The colours of pictures, as `#rrggbb`. Fills are light, so that black text can be read on all."""

import numpy as np

WHITE = "#ffffff"
INK = "#111827"  # of text
FAINT_INK = "#475569"
PLAIN = "#f1f5f9"  # a fill that stands for nothing
BRANCH = "#b6c2d2"
GRAFT = "#c2410c"

LOW = "#8fbcf5"  # blue
HIGH = "#f7a35c"  # orange
CLASSES = (LOW, HIGH, "#7fd1a0", "#ee9ac6", "#b9a5f0", "#e3cf57", "#6fd3de", "#c9a98b")


def tint(colour: str, strength: float) -> str:
    """Mix a colour with white, from all white at strength 0 to all colour at 1."""
    channels = np.frombuffer(bytes.fromhex(colour.removeprefix("#")), np.uint8)
    mixed = 255 + strength * (channels - 255.0)
    return "#" + mixed.round().astype(np.uint8).tobytes().hex()


def diverging(position: float) -> str:
    """Return a colour from blue at position 0, through white, to orange at 1."""
    colour = HIGH if position > 0.5 else LOW
    distance_from_white = abs(2 * position - 1)
    return tint(colour, strength=min(distance_from_white, 1))


def of_class(label: int) -> str:
    """Return the colour of a class. With many classes, the colours repeat."""
    return CLASSES[label % len(CLASSES)]
