"""ARFF's lexical rules, as WEKA's tokenizer applies them, and their inverse.

Quoted text is first rewritten as an apostrophe followed by hexadecimal digits. No word then holds a separator, so
lines can be cut up by `str.split` or `numpy.loadtxt`, which is many times as fast as matching each word.
"""

import re
from functools import lru_cache

MISSING = "?"
MISSING_WORDS = (MISSING, "<null>")  # The second is KEEL's.
UNCLOSED = '"'  # the word that stands for a quote that its line never closes

_SPECIAL = re.compile(r"""('(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+"|'.*|".*|%.*)""")
_CLOSED = re.compile(r"""(['"])(?:(?!\1)[^\\]|\\.)*+\1""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_WIDE_SPACE = re.compile(r"[^\S\x00-\x20]")  # Python splits at these, and WEKA does not.
_WORD = re.compile(r"[^\x00-\x20]+")
_BARE = re.compile(r"""[^\s\x00-\x20,'"%{}\\]+""")
_QUOTING = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\0": r"\000"})


def spaced(block: str) -> str:
    """The same lines without comments, and with white space between words only. `unquote` gives a word's text."""
    if any(mark in block for mark in "'\"%"):
        block = _without_quotes(block)
    block = block.replace(",", " ").replace("{", " { ").replace("}", " } ")
    if not block.isascii() and _WIDE_SPACE.search(block):
        block = _WORD.sub(lambda word: _hexadecimal(word[0]) if _WIDE_SPACE.search(word[0]) else word[0], block)
    return block


def unquote(word: str) -> str:
    return bytes.fromhex(word[1:]).decode() if word.startswith("'") else word


def quote(text: str) -> str:
    """Text as it is written in an ARFF file."""
    return text if _BARE.fullmatch(text) and text not in MISSING_WORDS else f"'{text.translate(_QUOTING)}'"


def _without_quotes(block: str) -> str:
    if not any(mark in block for mark in '"%\\'):  # The usual case needs no pattern, and is twice as quick.
        parts = block.split("'")
        if len(parts) % 2 and "\n" not in "".join(parts[1::2]):
            parts[1::2] = map(_hexadecimal, parts[1::2])
            return "".join(parts)
    parts = _SPECIAL.split(block)
    parts[1::2] = map(_rewrite, parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=4096)
def _rewrite(special: str) -> str:
    if special.startswith("%"):
        return ""
    if not _CLOSED.fullmatch(special):
        return f" {UNCLOSED} "
    return _hexadecimal(_ESCAPE.sub(_unescape, special[1:-1]))


@lru_cache(maxsize=4096)
def _hexadecimal(text: str) -> str:
    return f" '{text.encode().hex()} "


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)
