"""Running a command in a forked process that meets a fault at a chosen point."""

import os
import resource
import sys
import tempfile
import traceback
from dataclasses import dataclass
from itertools import count

from sqlalchemy import Engine, Pool, event

from cuebook.cli.main import main
from cuebook.lexicon.store.db.transactions import Transaction


@dataclass
class Ending:
    """`status` is negative if a signal ended the process. `points` is how many it passed."""

    status: int
    err: str
    points: int


def command(*arguments):
    return lambda: main([str(argument) for argument in arguments])


def run_forked(work, fault=None, at=None, prepare=None):
    """Call `work` in a child, and there `fault` at the point numbered `at`, from 1.

    A point comes before each statement and commit, after each bulk insert, and after the end of
    each transaction. `prepare` is called in the child first.
    """
    with tempfile.TemporaryFile("w+") as err, tempfile.TemporaryFile() as tally:
        child = os.fork()
        if not child:
            status = 99
            try:
                status = _child(work, fault, at, prepare, err, tally.fileno())
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        err.seek(0)
        return Ending(status, err.read(), os.fstat(tally.fileno()).st_size)


def limit_files(size):
    """No file can grow, or be written, past `size` bytes: a disk that fills up there."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def _child(work, fault, at, prepare, err, tally):
    numbers = count(1)

    def point(*_):
        os.write(tally, b".")
        if next(numbers) == at:
            fault()

    def insert_rows(*arguments, insert=Transaction.insert_rows):
        insert(*arguments)
        point()

    Transaction.insert_rows = insert_rows
    event.listen(Engine, "before_cursor_execute", point)
    event.listen(Engine, "commit", point)
    event.listen(Pool, "checkin", point)
    sys.stdout, sys.stderr = open(os.devnull, "w"), err  # noqa: PTH123, SIM115
    try:
        if prepare:
            prepare()
        work()
    except SystemExit as stopped:
        return stopped.code or 0
    except BaseException:
        traceback.print_exc()
        return 99
    finally:
        err.flush()
    return 0
