"""Keeps glibc from holding on to memory that is finished with, and the garbage collector from holding up requests."""

import ctypes
import gc
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
FRAME_BYTES = 8_000_000
NEVER = 2**31 - 1
IS_GLIBC = platform.libc_ver()[0] == "glibc"


def limit_heaps() -> None:
    """Make all threads share two heaps, and keep blocks as large as a colour frame out of them.

    Otherwise each thread that has handled a frame keeps a heap of that size.
    """
    if IS_GLIBC:
        for option, value in ((M_ARENA_MAX, 2), (M_MMAP_THRESHOLD, FRAME_BYTES), (M_TRIM_THRESHOLD, 2 * FRAME_BYTES)):
            ctypes.CDLL(None).mallopt(option, value)


def stop_full_collections() -> None:
    """Leave full collections to `Maintenance`, and have them skip all that has been loaded so far.

    One stops every thread for a time that grows with the table, and Python would start it when the AI is busiest.
    """
    gc.freeze()
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, NEVER)


def release_free_memory() -> None:
    """Give the free parts of the heaps back to the system."""
    if IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
