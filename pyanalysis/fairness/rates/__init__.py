"""Is a rate what it should be?"""
