"""Putting a file's own text into messages: shortened, and with control characters made visible."""

from collections.abc import Sequence

_LONGEST = 60
_MOST = 8


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST else text[:_LONGEST] + "...")


def shown(text: str) -> str:
    """The text as it is, unless that would be invisible or could steer a terminal."""
    return text if text.isprintable() and text.strip() else quoted(text)


def listed(texts: Sequence[str]) -> str:
    rest = f" and {len(texts) - _MOST:,} more" if len(texts) > _MOST else ""
    return ", ".join(map(quoted, texts[:_MOST])) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def miscount(values: Sequence[str], columns: Sequence[str]) -> str:
    """What is wrong with a row that has too few or too many values."""
    found = f"{counted(len(values), 'value')} found, {len(columns)} expected"
    if len(values) < len(columns):
        return f"{found}. The row ends at {quoted(values[-1])}, with nothing for column {quoted(columns[len(values)])}"
    return (
        f"{found}. {quoted(values[len(columns)])} stands beyond the last column, {quoted(columns[-1])}. "
        "Look for a decimal comma, or a value that needs quotes"
    )
