"""`same`: is a rewritten Stan program still the same model?"""
