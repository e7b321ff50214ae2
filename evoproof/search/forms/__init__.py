"""Questions about normal terms and other ways to write them, and the count of effort."""
