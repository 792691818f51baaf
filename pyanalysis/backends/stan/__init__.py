"""Real CmdStan: finding it, compiling with it, and running what it builds."""
