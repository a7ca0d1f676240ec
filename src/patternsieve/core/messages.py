"""Where the command's and the workflow's messages go."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patternsieve.core.errors import InputError, LimitError


def show_messages(level: int = logging.INFO) -> None:
    """Print the package's messages to standard error."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("patternsieve").setLevel(level)


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the program with one line for what the user can mend. Our own faults keep their trace."""
    try:
        yield
    except (InputError, LimitError, OSError) as error:
        sys.exit(f"patternsieve: error: {' '.join(str(error).splitlines())}")


@contextmanager
def job_log(path: str) -> Iterator[None]:
    """Send all further messages of this process, its libraries and its children to a file."""
    with Path(path).open("wb") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
    os.environ["TQDM_MININTERVAL"] = "30"
    show_messages()
    with one_line_errors():
        yield
