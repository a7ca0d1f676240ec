"""A text file, plain or compressed, as blocks of whole lines."""

import codecs
import io
from collections.abc import Generator
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np

from patternsieve.core.data.files import open_bytes
from patternsieve.core.data.forms.limits import check_limit
from patternsieve.core.data.options import spelled
from patternsieve.core.errors import InputError

BLOCK_SIZE = 2**20
_HEAD_SIZE = 2**17
_HEAD_LINES = 30
_LARGE_HEAD = 2**21  # past this, three lines must do


class Text:
    """Lines as UTF-8, each ending in a line feed. `content` stands in for the file's bytes."""

    def __init__(
        self, path: Path, encoding: str = "utf-8", skip_rows: int = 0, content: bytes | None = None
    ) -> None:
        self.path, self.skip_rows, self._content = path, skip_rows, content
        try:
            self._encoding = io.TextIOWrapper(io.BytesIO(), encoding).encoding
        except LookupError:
            raise InputError(f"{spelled('encoding')} is {encoding!r}, which is unknown") from None

    def at(self, line: int) -> str:
        return f"{self.path}, line {line}"

    @cached_property
    def head(self) -> bytes:
        """The first lines, from which the form is told."""
        head = b""
        with closing(self.blocks(_HEAD_SIZE)) as blocks:
            for block in blocks:
                head += block
                wanted = _HEAD_LINES if len(head) < _LARGE_HEAD else 3
                if head.count(b"\n") >= wanted and (head.strip() or len(head) > _LARGE_HEAD):
                    return head
        if not head.strip():
            raise InputError(f"{self.path} is empty")
        return head

    def blocks(self, size: int | None = None) -> Generator[bytes, None, None]:
        source = open_bytes(self.path) if self._content is None else io.BytesIO(self._content)
        with source as stream:
            # Undecodable bytes are kept as surrogates, so that their line can be named.
            reader = io.TextIOWrapper(stream, self._encoding, "surrogateescape")
            n_lines, rest = 0, b""
            while piece := reader.read(size or BLOCK_SIZE) or ("\n" if rest else ""):
                data = rest + self._encoded(piece, n_lines)
                if not n_lines:
                    data = data.removeprefix(codecs.BOM_UTF8)
                first_end = data.find(b"\n")
                length = len(data) if first_end < 0 else first_end
                check_limit("bytes in a line", length, self.at(n_lines + 1))
                cut = data.rfind(b"\n") + 1
                block, rest = data[:cut], data[cut:]
                to_skip = self.skip_rows - n_lines
                n_lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
                if to_skip > 0:
                    block = block.split(b"\n", to_skip)[-1]
                if block:
                    yield block

    def _encoded(self, piece: str, n_lines: int) -> bytes:
        position = piece.find("\0")
        try:
            if position < 0:
                return piece.encode()
        except UnicodeEncodeError as error:
            position = error.start
        line = n_lines + 1 + piece.count("\n", 0, position)
        what = "holds a NUL byte, so it is not" if piece[position] == "\0" else "is not"
        raise InputError(
            f"{self.at(line)} {what} {self._encoding} text; "
            f"if it is text, set {spelled('encoding')}, for example to cp1252 or utf-16"
        )
