"""Fits as tasks: the cache, the schedule, and the threads, processes or Dask workers that run them."""

from wekafusion.engine.cache import Cache, default_cache_dir
from wekafusion.engine.core import Engine, Job
from wekafusion.engine.costs import Progress
from wekafusion.engine.fit import Fit, Outcome

__all__ = ["Cache", "Engine", "Fit", "Job", "Outcome", "Progress", "default_cache_dir"]
