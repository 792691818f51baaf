"""What the checks' results have in common when they speak."""

LOG_LIKELIHOOD = "log likelihood"
"""The name of this quantity in every table."""
LOG_DENSITY = "log density"
LOG_TOTALS = (LOG_LIKELIHOOD, LOG_DENSITY)
"""They add up an error in every parameter, and name none."""
LEARNED_LIKELIHOOD = "learned likelihood"
MOST_FINDINGS = 4
MOST_QUANTITIES = 25
