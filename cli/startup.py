"""Sparing a short command the imports that it does not need."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec


def defer_numpy_tools() -> None:
    """Import NumPy, leaving the parts that Cuebook has no use for unloaded until they are used.

    SciPy asks for every name in NumPy as it is imported, and these take longer than SciPy does.
    """
    import numpy

    for name in ("numpy.f2py", "numpy.ma", "numpy.polynomial", "numpy.testing"):
        if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name.removeprefix("numpy."), module)
