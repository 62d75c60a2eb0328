"""The errors and notices that users see. Each carries only text, so it pickles."""

import difflib
import warnings
from collections.abc import Iterable


class WekaFusionError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(WekaFusionError, ValueError):
    """A file, option or argument is wrong. Commands exit with 2."""


class FitError(WekaFusionError, RuntimeError):
    """A learner gave no answer."""


class ResourceError(FitError):
    """A fit ran out of time or memory, or was stopped. This says nothing about the learner, so it is never cached."""


class Notice(UserWarning):
    """Something was decided for the user. Commands print these to standard error."""


def printable(text: object) -> str:
    """Text from a user's file, with anything that could steer a terminal spelled out."""
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in str(text))


def notify(message: str) -> None:
    """Tell the user what was decided for them."""
    warnings.warn(message, Notice, stacklevel=3)


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with a guess at the slip."""
    by_lower = {choice.lower(): choice for choice in known}
    close = difflib.get_close_matches(str(name).lower(), by_lower, n=1)
    guess = f" Did you mean {by_lower[close[0]]!r}?" if close else ""
    choices = list(by_lower.values())
    listed = ", ".join(choices[:30]) + (f" and {len(choices) - 30} more" if len(choices) > 30 else "")
    return InputError(f"Unknown {kind} {name!r}.{guess} Choose from: {listed}.")
