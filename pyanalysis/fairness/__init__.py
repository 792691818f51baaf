"""Verdicts on dice and rates that stay valid however often one looks. Nothing here needs Stan.

A folder holds each command. What they share is here: `rule.Rule` gives every verdict on a die or a rate.
"""
