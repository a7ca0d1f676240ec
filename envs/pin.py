"""Pin the versions in the active environment: `make pins`.

Writes constraints.txt and the conda environment, so pyproject.toml is the one list kept by hand.
"""

import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

HOME = Path(__file__).parents[1]
NOTICE = "# Written by `make pins`.\n"
# Each build of torch requires its own Triton and its own range of setuptools.
LEFT_TO_TORCH = {"triton", "setuptools"}


def installed(requirements: list[str], extras: tuple[str, ...] = ("",)) -> list[Requirement]:
    """Those that apply on this machine."""
    return [
        wanted
        for wanted in map(Requirement, requirements)
        if not wanted.marker or any(wanted.marker.evaluate({"extra": extra}) for extra in extras)
    ]


def version(name: str) -> str:
    return Version(metadata.version(name)).public  # without a build's label, such as +cpu


def main() -> None:
    project = tomllib.loads((HOME / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    direct = installed(project["dependencies"])
    optional = [line for lines in project["optional-dependencies"].values() for line in lines]
    waiting, seen = direct + installed(optional), set()
    while waiting:
        wanted = waiting.pop()
        if wanted not in seen and wanted.name != project["name"]:
            seen.add(wanted)
            waiting += installed(metadata.requires(wanted.name) or [], ("", *wanted.extras))
    names = sorted({canonicalize_name(wanted.name) for wanted in seen} - LEFT_TO_TORCH)
    (HOME / "constraints.txt").write_text(NOTICE + "".join(f"{n}=={version(n)}\n" for n in names))

    pins = "".join(f"      - {wanted.name}=={version(wanted.name)}\n" for wanted in direct)
    conda = "channels:\n  - conda-forge\ndependencies:\n  - python=3.11\n  - pip\n  - pip:\n"
    (HOME / "envs/patternsieve.yaml").write_text(NOTICE + conda + pins)


if __name__ == "__main__":
    main()
