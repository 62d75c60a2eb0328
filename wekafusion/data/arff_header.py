"""The header of an ARFF file, or of a KEEL file, which adds value ranges, @inputs and @outputs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from wekafusion.data import dates, limits
from wekafusion.data.arff_tokens import UNCLOSED, unquote
from wekafusion.data.table import Kind
from wekafusion.data.wording import listed, quoted
from wekafusion.errors import InputError

_NUMERIC = ("numeric", "real", "integer")
_DEFAULT_DATE = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    date_pattern: str = ""


@dataclass
class Header:
    attributes: list[Attribute] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


def read_header(lines: Iterable[tuple[int, list[str]]], origin: str) -> Header:
    """Take numbered lines of words, up to and including @data."""
    header = Header()
    for line, words in lines:
        where, keyword = f"{origin}, line {line}", words[0].lower()
        if keyword == "@attribute":
            header.attributes.append(_attribute(words[1:], where))
            limits.check_shape(0, len(header.attributes), origin)
        elif keyword in ("@inputs", "@input"):
            header.inputs += _declared(words[1:], header, where)
        elif keyword in ("@outputs", "@output"):
            header.outputs += _declared(words[1:], header, where)
        elif keyword == "@data":
            if not header.attributes:
                raise InputError(f"{where}: @data comes before any @attribute.")
            if len(words) > 1:
                raise InputError(f"{where}: {quoted(unquote(words[1]))} follows @data. Start the rows on a new line.")
            return header
        elif keyword != "@relation":
            raise InputError(f"{where}: expected @relation, @attribute or @data, found {quoted(unquote(words[0]))}.")
    raise InputError(f"{origin} has no @data line: it is cut short, or not an ARFF file.")


def _attribute(words: list[str], where: str) -> Attribute:
    if UNCLOSED in words[:3]:
        raise InputError(f"{where}: a quote is never closed.")
    if len(words) < 2:
        raise InputError(f"{where}: @attribute needs a name and a type.")
    name, declared, rest = unquote(words[0]), unquote(words[1]), words[2:]
    where = f"{where}, column {quoted(name)}"
    kind = declared.lower().partition("[")[0]
    if words[1] == "{":
        return Attribute(name, "nominal", _labels(rest, where))
    if kind in _NUMERIC:
        return Attribute(name, "numeric")
    if kind == "string":
        return Attribute(name, "text")
    if kind == "date":
        pattern = unquote(rest[0]) if rest and rest[0] != "{" else _DEFAULT_DATE
        try:
            dates.from_java(pattern)
        except KeyError as letter:
            raise InputError(f"{where}: the letter {letter} in the date format is not supported.") from None
        return Attribute(name, "date", date_pattern=pattern)
    if kind == "relational":
        raise InputError(f"{where}: relational (multi-instance) attributes are not supported.")
    raise InputError(
        f"{where}: {quoted(declared)} is not a type. Use numeric, string, date or {{a,list}}, "
        "and put quotes around a name that has spaces."
    )


def _labels(words: list[str], where: str) -> tuple[str, ...]:
    if "}" not in words:
        raise InputError(f"{where}: {'a quote' if UNCLOSED in words else 'the list of labels'} is never closed.")
    labels = tuple(map(unquote, words[: words.index("}")]))
    repeated = [label for label, count in Counter(labels).items() if count > 1]
    if repeated:
        raise InputError(f"{where}: {listed(repeated)} is declared twice. Put quotes around labels that have spaces.")
    return labels


def _declared(words: list[str], header: Header, where: str) -> list[str]:
    """The attributes that a KEEL line names. Published files are not consistent about their case."""
    known = {attribute.name.lower(): attribute.name for attribute in header.attributes}
    known |= {attribute.name: attribute.name for attribute in header.attributes}
    try:
        return [known[name] if name in known else known[name.lower()] for name in map(unquote, words)]
    except KeyError as error:
        raise InputError(f"{where}: {quoted(error.args[0])} is not a declared attribute.") from None
