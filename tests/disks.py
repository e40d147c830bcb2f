"""A full disk, as far as an unprivileged test can make one."""

import resource
from contextlib import contextmanager


@contextmanager
def files_limited_to(size):
    """Make any write beyond `size` bytes of a file fail, in this process and those it starts."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
