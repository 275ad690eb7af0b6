"""The errors that Cuebook expects. Each says what failed, where, and what to do."""


class CuebookError(Exception):
    """Base of every expected error. The command line prints it and exits with status 1."""


class InputError(CuebookError):
    """A file or value that cannot be read as what it should be."""


class NotFoundError(CuebookError):
    """A name that refers to nothing."""


class RefusedError(CuebookError):
    """A request that would break an invariant or lose work."""
