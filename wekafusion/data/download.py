"""Finding the catalogue's files: in a folder of the user's, or downloaded once and kept. Each is checked before use."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

lazy import platformdirs
lazy import pooch

from wekafusion.errors import InputError

DATA_DIR_VARIABLE = "WEKAFUSION_DATA_DIR"
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class PublicFile:
    name: str
    url: str
    sha256: str


def download_dir() -> Path:
    """Where downloads are kept. This is not the cache of fits, so clearing that leaves them."""
    return platformdirs.user_data_path("wekafusion", appauthor=False) / "datasets"


def locate(file: PublicFile, data_dir: str | os.PathLike[str] | None = None) -> Path:
    """The path of a checked copy. With a data folder, nothing is downloaded and nothing is written."""
    folder = data_dir or os.environ.get(DATA_DIR_VARIABLE)
    path = Path(folder or download_dir()).expanduser() / file.name
    if _is_intact(path, file):
        return path
    if not folder:
        return _download(file, path)
    problem = "is not the published file (its SHA-256 differs)" if path.is_file() else "does not exist"
    raise InputError(f"{path} {problem}. Save {file.url} under that name, or name another folder with --data-dir.")


def _is_intact(path: Path, file: PublicFile) -> bool:
    try:
        with path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256
    except FileNotFoundError, NotADirectoryError:
        return False
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _download(file: PublicFile, path: Path) -> Path:
    pooch.get_logger().setLevel("WARNING")
    try:
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        return Path(pooch.retrieve(file.url, f"sha256:{file.sha256}", path.name, path.parent, downloader=downloader))
    except (OSError, ValueError) as error:  # The errors of requests are OSErrors; a wrong checksum is a ValueError.
        cause = str(error) if isinstance(error, OSError) else "what arrived has the wrong SHA-256 checksum"
        raise InputError(
            f"Cannot download {file.name} from {file.url}. Save it under that name in a folder, "
            f"and name the folder with --data-dir. The cause: {cause}"
        ) from error
