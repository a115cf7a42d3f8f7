"""NumPy without its warnings. In PyTorch ``1 / 0`` is infinity, and nothing is printed.

NumPy keeps its settings in a context variable, so a call that runs in another context leaves the
user's own settings alone. That costs a tenth of what ``with np.errstate(...)`` does.
"""

from contextvars import Context

import numpy as np

_QUIET = Context()
_QUIET.run(np.seterr, all="ignore")

#: Use as ``quiet().run(function, *arguments)``. It is a copy, as no two threads may share one.
quiet = _QUIET.copy
