"""Trimming a lecture, and cutting a private conversation out of it."""
