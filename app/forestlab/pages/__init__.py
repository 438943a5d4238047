"""The HTML pages and their files, the same for any host."""
