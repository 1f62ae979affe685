"""Keeps glibc from holding on to the memory that frames and the AI's orders have finished with."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
FRAME_BYTES = 8_000_000
IS_GLIBC = platform.libc_ver()[0] == "glibc"


def limit_heaps() -> None:
    """Make all threads share two heaps, and keep blocks as large as a colour frame out of them.

    Otherwise each thread that has handled a frame keeps a heap of that size.
    """
    if IS_GLIBC:
        for option, value in ((M_ARENA_MAX, 2), (M_MMAP_THRESHOLD, FRAME_BYTES), (M_TRIM_THRESHOLD, 2 * FRAME_BYTES)):
            ctypes.CDLL(None).mallopt(option, value)


def release_free_memory() -> None:
    """Give the free parts of the heaps back to the system."""
    if IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
