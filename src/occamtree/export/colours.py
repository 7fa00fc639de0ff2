"""The colours of pictures. They are light, so that black text can be read on all."""

import numpy as np

GRAFT, BRANCH, PLAIN = "#c2410c", "#b6c2d2", "#f1f5f9"
LOW, HIGH = "#8fbcf5", "#f7a35c"
CLASSES = (LOW, HIGH, "#7fd1a0", "#ee9ac6", "#b9a5f0", "#e3cf57", "#6fd3de", "#c9a98b")


def tint(colour: str, strength: float) -> str:
    """From white at 0 to the colour at 1."""
    channels = 255 + strength * (np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) - 255.0)
    return "#" + channels.round().astype(np.uint8).tobytes().hex()


def diverging(position: float) -> str:
    """From blue at 0, through white, to orange at 1."""
    return tint(HIGH if position > 0.5 else LOW, min(abs(2 * position - 1), 1))


def of_class(label: int) -> str:
    return CLASSES[label % len(CLASSES)]
