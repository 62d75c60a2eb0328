"""Putting a file's own text into messages: shortened, and with control characters made visible."""

from collections.abc import Sequence

_LONGEST = 60
_MOST = 8


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST else text[:_LONGEST] + "...")


def listed(texts: Sequence[str]) -> str:
    rest = f" and {len(texts) - _MOST:,} more" if len(texts) > _MOST else ""
    return ", ".join(map(quoted, texts[:_MOST])) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
