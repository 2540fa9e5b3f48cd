"""Celery tasks, leases and steps: all of the worker that touches the database."""
