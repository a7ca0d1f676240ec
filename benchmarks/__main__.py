"""python -m benchmarks [SUITE ...] [--peer NAME=PATH ...]"""

import argparse
import logging
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks import suites
from benchmarks.measure import Options


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of: {', '.join(names)}")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=PATH")
    parser.add_argument("--data", type=Path, help="a mirror of the real datasets")
    parser.add_argument("--full", action="store_true", help="add the cases that take minutes")
    parser.add_argument("--only", default="", metavar="REGEX", help="run the cases that match")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(names):
        parser.error(f"no suite is named {', '.join(sorted(unknown))}")
    peers = {
        name: Path(path).resolve() for name, _, path in (p.partition("=") for p in arguments.peer)
    }
    options = Options(
        peers, arguments.data and arguments.data.resolve(), arguments.full, arguments.only
    )
    logging.getLogger("patternsieve").setLevel(logging.WARNING)
    for name in arguments.suites or names:
        print(f"\n## {name}")
        columns: list[str] = []
        for row in import_module(f"benchmarks.suites.{name}").run(options):
            if list(row) != columns:
                columns = list(row)
                print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
            print(f"| {' | '.join(map(_cell, row.values()))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)


if __name__ == "__main__":
    main()
