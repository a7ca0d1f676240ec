"""Numbers in messages."""


def counted(count: int, noun: str) -> str:
    """Such as "1 line" or "2,000 lines"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
