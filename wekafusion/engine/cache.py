"""Outcomes on disk, one small file for each fit, named by the fit's key.

Files appear by an atomic rename, so runs can share a folder. A checksum over the key and the content makes a damaged
or misplaced entry read as a missing one.
"""

import os
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from wekafusion.engine.fit import Outcome
from wekafusion.files import PARTIAL_SUFFIX, replacing

VARIABLE = "WEKAFUSION_CACHE_DIR"
_CHECKSUM = struct.Struct("<I")
_HEADER = struct.Struct("<dI")  # CPU seconds, then the number of classes. With no classes, a failure's text follows.
_OUR_FILE = re.compile(rf"[0-9a-f]{{64}}\.fit|\.[0-9a-f]{{32}}{re.escape(PARTIAL_SUFFIX)}")


def default_cache_dir() -> Path:
    return Path(os.environ.get(VARIABLE) or platformdirs.user_cache_path("wekafusion"))


class Cache:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self.trouble: str | None = None  # Why a write failed, if one did.
        self._fits = self.folder / "fits"

    def get(self, key: str) -> Outcome | None:
        try:
            with open(self._name(key), "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than the read)
                entry = file.readall()
        except OSError:
            return None
        body = entry[_CHECKSUM.size :]
        if len(body) < _HEADER.size or entry[: _CHECKSUM.size] != _checksum(key, body):
            return None
        seconds, classes = _HEADER.unpack_from(body)
        content = body[_HEADER.size :]
        if classes == 0:
            return Outcome(seconds, failure=content.decode())
        return Outcome(seconds, np.frombuffer(content, dtype="<f8").reshape(-1, classes))

    def put(self, key: str, outcome: Outcome) -> None:
        """Store an outcome. A full or read-only disk loses the entry and nothing else."""
        if outcome.failure is not None:
            body = _HEADER.pack(outcome.seconds, 0) + outcome.failure.encode(errors="replace")
        else:
            probabilities = outcome.predictions
            body = _HEADER.pack(outcome.seconds, probabilities.shape[1]) + probabilities.astype("<f8").tobytes()
        path = Path(self._name(key))
        try:
            if not path.parent.is_dir():
                path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch:
                scratch.write_bytes(_checksum(key, body) + body)
        except OSError as error:
            self.trouble = error.strerror or str(error)

    def size(self) -> tuple[int, int]:
        """The number of entries and their bytes."""
        sizes = []
        for path in self._files():
            with suppress(FileNotFoundError):
                if path.suffix == ".fit":
                    sizes.append(path.stat().st_size)
        return len(sizes), sum(sizes)

    def clear(self) -> None:
        """Remove our entries and the folders that this leaves empty. Any other file stays."""
        for path in self._files():
            path.unlink(missing_ok=True)
        for folder in [*self._shards(), self._fits]:
            with suppress(OSError):
                folder.rmdir()

    def _name(self, key: str) -> str:
        return f"{self._fits}{os.sep}{key[:2]}{os.sep}{key}.fit"

    def _shards(self) -> list[Path]:
        return [path for path in self._fits.glob("[0-9a-f][0-9a-f]") if path.is_dir()]

    def _files(self) -> Iterator[Path]:
        return (path for shard in self._shards() for path in shard.iterdir() if _OUR_FILE.fullmatch(path.name))


def _checksum(key: str, body: bytes) -> bytes:
    return _CHECKSUM.pack(zlib.crc32(body, zlib.crc32(key.encode())))
