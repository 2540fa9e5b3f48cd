"""How people’s corrections are laid over a timeline."""
