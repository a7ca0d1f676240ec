"""What `patternsieve mine` and `patternsieve significant` do with their arguments."""

import logging
import os
import sys
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from patternsieve.core import analysis
from patternsieve.core.data.options import ReadOptions, spelled
from patternsieve.core.data.study import read_study
from patternsieve.core.data.transactions import Transactions
from patternsieve.core.errors import InputError
from patternsieve.core.methods import MINERS
from patternsieve.core.provenance import describe_input
from patternsieve.core.records import is_record
from patternsieve.core.store import Result, record_path, write_patterns, write_result, write_usage

logger = logging.getLogger(__name__)

_READING = {"labels", "positive", "covariates", *(option.name for option in fields(ReadOptions))}


def mine(
    file: str,
    output: str | None = None,
    usage: str | None = None,
    method: str = "binaps",
    **options: Any,
) -> None:
    reading, settings = _split(options)
    if stray := settings.keys() - MINERS[method].build().get_params().keys():
        raise InputError(f"{spelled(min(stray))} does not apply to the method {method}")
    _check_outputs([file, *reading.values()], output, usage)
    data = _transactions(read_study(file, **reading).data, file)
    model = MINERS[method].build(**settings)
    result = analysis.mine(method, model, data)
    if usage:
        write_usage(model.pattern_rows(data), usage)
    _deliver(result, file, data, reading, output)


def significant(
    file: str,
    output: str | None = None,
    correction: str = "westfall-young",
    among: str = "all",
    **options: Any,
) -> None:
    reading, settings = _split(options)
    _check_outputs([file, *reading.values()], output)
    study = read_study(file, **reading)
    model = None
    if among == "mined":
        shared = {name: settings[name] for name in settings.keys() & {"random_state", "n_jobs"}}
        model = MINERS["binaps"].build(**shared)
        mined = analysis.mine("binaps", model, _transactions(study.data, file))
        logger.info("%s", analysis.summary(mined.record))
    result = analysis.find_significant(correction, study, settings, patterns=model)
    _deliver(result, file, study.data, reading, output)


def _split(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    reading = {name: value for name, value in options.items() if name in _READING}
    return reading, {name: value for name, value in options.items() if name not in _READING}


def _transactions(data: Any, file: str) -> Transactions:
    if not isinstance(data, Transactions):
        raise InputError(f"{file} holds graphs, in which only all subgraphs can be tested")
    return data


def _check_outputs(inputs: list[Any], table: str | None, usage: str | None = None) -> None:
    """Refuse now what would destroy an input, or fail only after a long fit."""
    taken = {Path(path).resolve() for path in inputs if isinstance(path, str)}
    for output in filter(None, [table, table and record_path(table), usage]):
        path = Path(output).resolve()
        if path in taken:
            raise InputError(f"{output} is also an input or another output; choose another name")
        if path.exists() and not path.is_file():
            raise InputError(f"{output} is not a file; name a file, or none for standard output")
        folder = next(parent for parent in path.parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"{output} cannot be written: {folder} is not a writable folder")
        taken.add(path)
    # Nobody named this file, so it may be one that the user has not thought of.
    if table and (record := record_path(table)).exists() and not is_record(record):
        raise InputError(f"the record of {table} would overwrite {record}; choose another name")


def _deliver(result: Result, file: str, data: Any, reading: Any, output: str | None) -> None:
    logger.info("%s", analysis.summary(result.record))
    if output:
        source = {"name": Path(file).name, "options": reading} | describe_input([file], data)
        write_result(Result(result.patterns, result.record | {"input": source}), output)
    else:
        # A stream of its own, so that nothing is left to flush after `| head` has had enough.
        with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            write_patterns(result.patterns, stream)
