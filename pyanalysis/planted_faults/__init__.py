"""Planted faults, and how often our check and the rules in common use catch them."""
