"""Exact answers: pure maths with no I/O, and no code shared with the Stan programs that they judge."""
