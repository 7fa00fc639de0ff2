"""Debian's Weka, run as an oracle and as a peer."""

import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[2]
JAR = Path("/usr/share/java/weka.jar")
EXAMPLES = Path("/usr/share/doc/weka/examples")
INSTALLED = JAR.exists() and shutil.which("java") is not None


def write_arff(path, frame):
    """Discrete columns must be categories; the last column is the class."""
    header = ["@relation data"]
    for name, column in frame.items():
        discrete = isinstance(column.dtype, pd.CategoricalDtype)
        kind = "{" + ",".join(map(str, column.cat.categories)) + "}" if discrete else "numeric"
        header.append(f"@attribute {name} {kind}")
    rows = frame.to_csv(header=False, index=False, na_rep="?")
    Path(path).write_text("\n".join([*header, "@data", rows]))
    return str(path)


def run(learner, *options):
    command = ["java", "-Xmx8g", "-cp", JAR, f"weka.classifiers.trees.{learner}", *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def figure(output, label):
    return float(re.findall(rf"{label}\s*:?\s*([\d.]+)", output)[-1])
