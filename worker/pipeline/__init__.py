"""The analysis: survey a recording, measure it in independent pieces, label it, and join a lecture's recordings.

Each phase leaves files in a folder for the next, so the Celery jobs and `lectern analyze` run the same code.
"""
