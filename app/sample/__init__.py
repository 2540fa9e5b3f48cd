"""A simulated lecture that an account can explore before it uploads anything."""
