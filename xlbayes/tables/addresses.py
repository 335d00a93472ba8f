"""Cell addresses, with rows and columns counted from 1."""


def column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def column_letters(number: int) -> str:
    """A for 1, and AA for 27."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before > 0 else "") + chr(ord("A") + last)


def address(row: int, column: int) -> str:
    """Such as D5."""
    return f"{column_letters(column)}{row}"
