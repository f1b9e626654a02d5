"""Arrays to arrays, with no input or output."""
