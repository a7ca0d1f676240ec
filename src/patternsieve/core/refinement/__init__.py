"""Description length, and the moves that shorten it."""
