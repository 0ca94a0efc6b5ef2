name: Test and publish

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  CHROMIUM: google-chrome # which the runner has already

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - if: vars.OWN_COURSE != 'true'
        run: bash .ci/run
      # The browser tests visit particular lessons, which a teacher may drop, move or withhold.
      - if: vars.OWN_COURSE == 'true'
        run: |
          pip install uv
          uv run textbook check
          uv run mkdocs build --strict

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - id: pages
        uses: actions/configure-pages@v6
      - name: Build the PDF and the site
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}/
          REPO_URL: ${{ github.server_url }}/${{ github.repository }}
        run: |
          pip install uv
          uv run python -m scripts.pdf
          uv run mkdocs build --strict
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
