"""One package a subject. Each declares its stages in its `__init__.py`, and imports no other."""
