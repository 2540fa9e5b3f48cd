"""Probing, decoding, steady shots, and the copies that browsers play."""
