"""Verdicts on dice and rates that stay valid however often one looks. Nothing here needs Stan.

The public functions are in `dice`, `rate` and `plan`, and every verdict comes from `rule.Rule`.
"""
