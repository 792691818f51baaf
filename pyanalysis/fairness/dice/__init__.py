"""Is each die fair?"""
