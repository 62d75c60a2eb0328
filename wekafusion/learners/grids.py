"""One command line that stands for many: `J48 -C {0.1,0.25} -M {2,5}` is four learners."""

import math
import re
from collections.abc import Iterator
from itertools import product

from wekafusion.errors import InputError

MOST_VARIANTS = 1000
# Braces count only as a whole word, so a regular expression such as x{1,2} stays as it is.
_CHOICES = re.compile(r'(?<=\s)\{([^{},]*,[^{}]*)\}(?=[\s"\\]|$)')


def variants(command: str) -> Iterator[tuple[str, str]]:
    """Each command line of the grid, with the words that tell it from the others. Without braces there is one."""
    parts = _CHOICES.split(command)
    fixed = parts[::2]
    choices = [list(dict.fromkeys(value.strip() for value in values.split(","))) for values in parts[1::2]]
    if (count := math.prod(map(len, choices))) > MOST_VARIANTS:
        raise InputError(f"{command!r} stands for {count:,} learners. The limit is {MOST_VARIANTS:,}.")
    for values in product(*choices):
        pairs = list(zip(fixed, values, strict=False))
        words = [word for before, value in pairs if value for word in _labelled(before, value)]
        yield "".join(before + value for before, value in pairs) + fixed[-1], " ".join(words)


def _labelled(before: str, value: str) -> list[str]:
    """A value with the option that it belongs to, unless it is an option itself."""
    option = before.split()[-1:]
    return [*option, value] if _is_option("".join(option)) and not _is_option(value) else [value]


def _is_option(word: str) -> bool:
    return re.match(r"-[A-Za-z]", word) is not None
