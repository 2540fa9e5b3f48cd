"""The teacher, board and camera stages in their causal mode: each picture gives the shot and the clean board."""
