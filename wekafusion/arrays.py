"""Array types. Probabilities are always ordered [learner, row, class], or [row, class] for one learner."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
