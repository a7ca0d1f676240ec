"""Find the patterns that matter in binary data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from patternsieve.core.data.transactions import Transactions as Transactions

# Imported on first use: hundreds of small jobs, and `--help`, would pay for numba and pandas.
_HOMES = {
    "Asso": "baselines.asso",
    "BinaPs": "binaps.estimator",
    "Desc": "baselines.desc",
    "Graphs": "data.graphs",
    "InputError": "errors",
    "LimitError": "errors",
    "Search": "refinement.estimator",
    "Slim": "baselines.slim",
    "Transactions": "data.transactions",
    "WestfallYoung": "significance.estimator",
    "description_length": "refinement.encoding",
    "read": "data.reader",
    "read_graphs": "data.graph_reader",
    "read_study": "data.study",
    "read_vcf": "data.genomes",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'patternsieve' has no attribute {name!r}")
    return getattr(import_module(f"patternsieve.core.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
