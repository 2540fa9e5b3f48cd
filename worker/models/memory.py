"""Gives freed memory back to the system."""

import ctypes

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # glibc's; other allocators need no telling


def return_freed_memory() -> None:
    """glibc keeps what each thread has freed for that thread alone, which adds up to a gigabyte."""
    if _malloc_trim:
        _malloc_trim(0)
