"""Stan's posterior of a built-in model, beside the exact one."""
