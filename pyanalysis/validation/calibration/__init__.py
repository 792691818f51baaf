"""Simulation-based calibration: is the truth's rank among a fit's draws uniform?"""
