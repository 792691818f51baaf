"""Is this kernel, or this whole sampler, right on hard targets?"""
