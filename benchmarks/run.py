"""Run the benchmarks and print Markdown tables.

python benchmarks/run.py                     everything
python benchmarks/run.py speed               the sections behind docs/performance.md
python benchmarks/run.py growing letter      one section, on inputs whose name has a word
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for the code that runs Weka

from binned import binned
from commands import command_line, first_use, pipeline
from defaults import growth, probabilities
from fitting import growing, pruning, scaling
from occam import ablation, learning_curve, occam_speed, real_tables
from quality import conditional_speed, quality
from reading import reading
from using import predicting, using

SECTIONS = {
    each.__name__: each
    for each in (
        binned,
        growing,
        pruning,
        scaling,
        growth,
        probabilities,
        quality,
        real_tables,
        ablation,
        learning_curve,
        occam_speed,
        conditional_speed,
        predicting,
        using,
        reading,
        first_use,
        pipeline,
        command_line,
    )
}

ACCURACY = "probabilities", "quality", "real_tables", "ablation", "learning_curve"
SPEED = [name for name in SECTIONS if name not in ACCURACY]

for section in SPEED if sys.argv[1:] == ["speed"] else sys.argv[1:2] or SECTIONS:
    SECTIONS[section](*sys.argv[2:])
