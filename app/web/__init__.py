"""What every feature's routes share, and the application that joins them."""
