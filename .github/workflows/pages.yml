# Publishes the lab on GitHub Pages. In a fork, enable Actions, and under Settings > Pages choose
# "GitHub Actions" as the source. docs/static-site.md says how to add your own data.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/cache@v4
        with:
          path: ~/.cache/forestlab
          key: forestlab-${{ hashFiles('constraints.txt', 'forest_core/**', 'app/forestlab/site/**') }}
      - run: pip install --constraint constraints.txt '.[site]'
      - run: forestlab site build/site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
