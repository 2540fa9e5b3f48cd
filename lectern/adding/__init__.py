"""`lectern add`: makes lectures of the recordings in files and folders, which it only reads."""
