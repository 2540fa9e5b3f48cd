"""Measurements of accuracy and speed, and the fitting of the shipped weights."""
