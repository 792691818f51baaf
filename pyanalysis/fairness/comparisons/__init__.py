"""Do two rates, or two dice, differ?"""
