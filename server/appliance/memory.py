"""Keeps glibc from holding on to the memory that frames and the AI's orders have finished with."""

import ctypes
import platform

M_ARENA_MAX = -8
IS_GLIBC = platform.libc_ver()[0] == "glibc"


def share_heaps() -> None:
    """Make all threads share two heaps. Otherwise each that has handled a frame keeps a heap of that size."""
    if IS_GLIBC:
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 2)


def release_free_memory() -> None:
    """Give the free parts of the heaps back to the system."""
    if IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
