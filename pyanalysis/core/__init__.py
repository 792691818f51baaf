"""What every layer shares: errors, results, options, progress and files."""
