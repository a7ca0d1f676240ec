"""Items that an itemset can lose without gaining a row."""

from patternsieve.core.kernels.jit import lean_kernel, lean_subroutine
from patternsieve.core.significance.judge import Flags
from patternsieve.core.significance.lists import Indices, Lists

NO_ITEM = -1


@lean_kernel
def strike_implied(itemsets: Lists, holders: Lists, suspects: Flags) -> None:
    """In turn, make NO_ITEM of each suspect that the remaining items imply."""
    for i in range(len(itemsets.starts) - 1):
        items = itemsets.values[itemsets.starts[i] : itemsets.starts[i + 1]]
        for place, item in enumerate(items):
            if suspects[item]:
                items[place] = NO_ITEM
                if not _imply(items, item, holders):
                    items[place] = item


@lean_subroutine
def _imply(others: Indices, item: int, holders: Lists) -> bool:
    """Whether each row that holds the `others` holds `item` too."""
    first, end = 0, len(holders.values) + 1  # of the rarest one's rows
    for other in others:
        if other != NO_ITEM and holders.starts[other + 1] - holders.starts[other] < end - first:
            first, end = holders.starts[other], holders.starts[other + 1]
    if end > len(holders.values):
        return False
    for row in holders.values[first:end]:
        is_exception = not _holds(holders, item, row)
        for other in others if is_exception else others[:0]:
            is_exception = is_exception and (other == NO_ITEM or _holds(holders, other, row))
        if is_exception:
            return False
    return True


@lean_subroutine
def _holds(holders: Lists, item: int, row: int) -> bool:
    low, high = holders.starts[item], holders.starts[item + 1]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holders.values[middle] <= row else (low, middle)
    return holders.values[low] == row
