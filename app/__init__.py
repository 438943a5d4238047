"""The web app: routes, pages, caches and the `forestlab` command."""
