"""The second camera: a pan-tilt-zoom camera that is steered to the director's shots."""
