"""Is one step right? A right kernel turns independent exact draws into independent exact draws."""
