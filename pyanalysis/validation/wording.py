"""What the checks' results have in common when they speak."""

LOG_LIKELIHOOD = "log likelihood"
"""The name of this quantity in every table."""
LEARNED_LIKELIHOOD = "learned likelihood"
MOST_FINDINGS = 4
MOST_QUANTITIES = 25
