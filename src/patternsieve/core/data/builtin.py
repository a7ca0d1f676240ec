"""Small real datasets that need no download."""

import numpy as np
import pandas as pd

from patternsieve.core.data.transactions import Transactions

_SQUARES = [
    f"{row}-{column}"
    for row in ("top", "middle", "bottom")
    for column in ("left", "middle", "right")
]
_LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def endgames() -> tuple[Transactions, pd.Series]:
    """Every board on which a game of tic-tac-toe can end, and whether x, who starts, has won."""
    boards: set[tuple[str, ...]] = {("blank",) * 9}
    ended: set[tuple[str, ...]] = set()
    for player in "xoxoxoxox":
        boards = {
            (*board[:square], player, *board[square + 1 :])
            for board in boards - ended
            for square in range(9)
            if board[square] == "blank"
        }
        ended |= {board for board in boards if _has_line(board, player) or "blank" not in board}
    ordered = sorted(ended)
    data = Transactions.from_baskets(map("{}={}".format, _SQUARES, board) for board in ordered)
    return data, pd.Series(["x wins" if _has_line(board, "x") else "other" for board in ordered])


def _has_line(board: tuple[str, ...], player: str) -> bool:
    return any(all(board[square] == player for square in line) for line in _LINES)


def digits() -> Transactions:
    """scikit-learn's 8 × 8 handwritten digits: an item is a pixel that is at least half inked."""
    from sklearn.datasets import load_digits

    pixels = [f"row {row + 1}, column {column + 1}" for row, column in np.ndindex(8, 8)]
    return Transactions(load_digits().data >= 8, pixels)
