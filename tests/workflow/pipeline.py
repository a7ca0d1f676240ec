"""Run the workflow in a folder, and read what it made."""

import json
import re
import subprocess
import sys
from pathlib import Path

import yaml

HOME = Path(__file__).parents[2]
# One small experiment of each kind that chains rules.
SMALL = {
    "figures": ["f1_by_patterns", "real_sets", "itemsets_runtime"],
    "threads": 2,
    "limits": {"seconds": 300},
    "sweeps": {
        "patterns": {
            "methods": ["binaps"],
            "replicates": 1,
            "grids": [{"rows": 1000, "patterns": 8}],
        }
    },
    "real": {"datasets": ["endgames"], "methods": ["binaps", "slim"], "replicates": 1},
    "significance": {"corrections": ["westfall-young"], "replicates": 1},
}


def command(folder, config, *arguments, scale="config/config.yaml"):
    (folder / "run.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    program = Path(sys.executable).with_name("patternsieve")
    return [program, "run", *arguments, "--configfile", scale, "run.yaml"]


def run(folder, config, *arguments, succeeds=True, scale="config/config.yaml", **popen):
    """Snakemake's output."""
    done = subprocess.run(
        command(folder, config, *arguments, scale=scale),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **popen,
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-5000:]
    return done.stdout


def planned_outputs(output):
    return {
        path for line in re.findall(r"^ +output: (.*)", output, re.M) for path in line.split(", ")
    }


def findings(folder):
    """Every table of patterns and every threshold, which must not depend on how a run went."""
    results = folder / "results"
    tables = [*results.glob("patterns/*/*.tsv"), *results.glob("sweeps/*/*/*.tsv")]
    found = {str(path.relative_to(results)): path.read_text() for path in tables}
    for path in results.glob("significant/*/*.tsv"):
        threshold = json.loads(path.with_suffix(".json").read_text())["threshold"]
        found[str(path.relative_to(results))] = (threshold, path.read_text())
    assert len(found) >= 3
    return found
