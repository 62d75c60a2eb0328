"""Seeded properties: what is written reads back the same, and no damage gives an error other than ours."""

import csv
import io
import random
import struct

import numpy as np
import pytest

from wekafusion.data import Field, Table, load, read_table, to_arff
from wekafusion.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::wekafusion.errors.Notice")

ALPHABET = "abZ09 ,;|\t\n'\"\\%{}?@#.-é电\u00a0\u2028🙂"
DAMAGE = [*(bytes([byte]) for byte in b",;\t\n\r '\"\\%{}?@-.e9\0\xff"), b"1e999", b"@data\n", b"date", b"{0 1}", b""]


def random_texts(rng, count, wrap):
    texts = {wrap("".join(rng.choices(ALPHABET, k=rng.randint(0, 5)))) for _ in range(count)}
    return tuple(sorted(texts))


def random_number(rng):
    any_bits = struct.unpack("d", rng.randbytes(8))[0]
    return rng.choice([any_bits if np.isfinite(any_bits) else 0, rng.randint(-9, 9), round(rng.gauss(0, 50), 2)])


def random_table(rng, kinds, wrap=str):
    rows = rng.randint(1, 12)
    fields = []
    for name in random_texts(rng, rng.randint(2, 6), wrap):
        kind = rng.choice(kinds)
        labels = random_texts(rng, 3, wrap) if kind in ("nominal", "text") else ()
        draw = {
            "numeric": lambda: random_number(rng),
            "date": lambda: rng.randint(-(10**12), 4 * 10**12),
        }.get(kind, lambda labels=labels: rng.randrange(len(labels)))
        values = [draw() if not fields or rng.random() > 0.15 else np.nan for _ in range(rows)]
        fields.append(Field(name, kind, np.array(values, dtype=float), labels))
    return Table("t", "t", tuple(fields), np.array(rng.choices([1, 1, 0.25, 3], k=rows), dtype=float))


def test_any_table_written_as_arff_reads_back_the_same_here_and_in_weka(write, cells, weka_reads):
    for seed in range(150):
        table = random_table(random.Random(seed), ["numeric", "nominal", "text", "date"])
        text, expected = to_arff(table), (cells(table), table.weights.tolist())
        back = read_table(write(text, "t.arff"))
        assert (cells(back), back.weights.tolist()) == expected, seed
        assert weka_reads(text) == expected, seed


def test_any_table_written_as_csv_reads_back_the_same(write, cells):
    for seed in range(400):
        rng = random.Random(seed)
        # CSV cannot tell text from numbers or keep outer spaces, so each text stands between letters.
        expected = cells(random_table(rng, ["numeric", "text"], lambda text: f"x{text}z"))
        expected = {f"{name}{at}": column for at, (name, column) in enumerate(expected.items())}
        expected["last"] = [1.5] * len(next(iter(expected.values())))
        separator, out = rng.choice(",;\t|"), io.StringIO()
        mark = rng.choice(".,")
        writer = csv.writer(out, delimiter=separator, quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        writer.writerow(expected)
        for row in zip(*expected.values(), strict=True):
            writer.writerow(repr(cell).replace(".", mark) if isinstance(cell, float) else cell for cell in row)
        content = out.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
        assert cells(read_table(write(content))) == expected, seed


def mangled(content, rng):
    for _ in range(rng.choice([1, 1, 1, 3])):
        at = rng.randrange(len(content) + 1)
        content = content[:at] + rng.choice(DAMAGE) + content[at + rng.choice([0, 0, 1, 1, 5, 40, 10_000]) :]
    return content


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_mangled_file_gives_a_sound_data_set_or_our_error(inputs, write):
    sources = sorted(path for path in inputs.iterdir() if path.suffix != ".json")
    read = 0
    for seed in range(1500):
        rng = random.Random(seed)
        source = rng.choice(sources)
        try:
            data = load(write(mangled(source.read_bytes(), rng), source.name))
        except InputError as error:
            assert source.name in str(error), seed
            assert str(error).isprintable(), seed
            continue
        read += 1
        assert len(set(data.labels)) > 1 and not np.isinf(data.values).any(), seed
        for column, values in zip(data.schema.columns, data.values.T, strict=True):
            assert column.labels is None or set(values[~np.isnan(values)]) <= set(range(len(column.labels))), seed
    assert 100 < read < 1400
