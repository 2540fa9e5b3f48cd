"""The scripts that fit the shipped weights, and the model-written lessons."""
