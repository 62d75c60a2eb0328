"""The text of a file, plain or gzipped, and its lines in blocks of a convenient size."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

lazy from bs4.dammit import UnicodeDammit

from wekafusion.data import limits
from wekafusion.errors import InputError

_BLOCK = 1 << 17


def read_text(path: Path) -> tuple[str, tuple[str, ...]]:
    """The file's text with every line end as a line feed, and notices on how it was read."""
    # A byte order mark decides; without one, the first of these that fits the whole file.
    decoded = UnicodeDammit(_read_bytes(path), user_encodings=["utf-8", "windows-1252", "latin-1"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf"
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}, line {line}: a NUL byte, so this is not plain text. Save it as UTF-8 ARFF or CSV.")
    guess = f"{path} is not UTF-8 and was read as {encoding}. If letters look wrong, save it as UTF-8."
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.rstrip("\x1a")  # DOS ends a file with Ctrl-Z.
    if not text or text.isspace():
        raise InputError(f"{path} is empty.")
    return text, () if encoding.startswith("utf") else (guess,)


def _read_bytes(path: Path) -> bytes:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    content = io.BytesIO()
    try:
        limits.check(path.stat().st_size, limits.BYTES, "bytes", str(path))
        with opener(path, "rb") as file:
            if opener is gzip.open:  # Seeking unzips without keeping anything, so an oversized file costs no memory.
                limits.check(file.seek(limits.BYTES + 1), limits.BYTES, "bytes after unzipping", str(path))
                file.seek(0)
            while block := file.read(_BLOCK):
                content.write(block)
                limits.check(content.tell(), limits.BYTES, "bytes", str(path))  # A pipe has no size to check first.
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    return content.getvalue()


def blocks(text: str, origin: str) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, without the last line end, each with the number of its first line."""
    start, line = 0, 1
    while start < len(text):
        end = text.find("\n", start + _BLOCK)
        end = len(text) if end < 0 else end
        last = max(start, text.rfind("\n", start, end) + 1)
        last_line = line + text.count("\n", start, last)
        limits.check(end - last, limits.LINE_LENGTH, "characters in one line", f"{origin}, line {last_line}")
        yield line, text[start:end]
        start, line = end + 1, last_line + 1
