"""Is a sampler or a model right? Its posterior, its evidence and its calibration."""
