"""Model files, and one small interface for each job that a model does."""
