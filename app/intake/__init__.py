"""What the names of files say of the lectures in them, for the upload form and `lectern add` alike."""
