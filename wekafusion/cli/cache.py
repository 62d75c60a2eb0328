"""`wekafusion cache`."""

from pathlib import Path

import typer

from wekafusion.cli.options import CacheDir
lazy from wekafusion.engine import Cache, default_cache_dir

app = typer.Typer(help="Show or clear the cache of fits.", no_args_is_help=True, rich_markup_mode=None)


def _open(folder: Path | None) -> tuple[Cache, str]:
    cache = Cache(folder or default_cache_dir())
    fits, size = cache.size()
    return cache, f"{fits} fits, {size / 1e6:.1f} MB"


@app.command()
def info(cache_dir: CacheDir = None) -> None:
    """Show where the cache is and how much it holds."""
    cache, content = _open(cache_dir)
    print(f"{cache.folder}: {content}")


@app.command()
def clear(cache_dir: CacheDir = None) -> None:
    """Remove the cached fits. Every other file stays."""
    cache, content = _open(cache_dir)
    cache.clear()
    print(f"{cache.folder}: removed {content}")
