# Fuzzes for an hour each week, with the build in .clusterfuzzlite/. Copy it to
# .github/workflows/. See docs/reference/oss-fuzz.md.
name: ClusterFuzzLite

on:
  schedule:
    - cron: "23 2 * * 6"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

concurrency: clusterfuzzlite

jobs:
  fuzz:
    runs-on: ubuntu-latest
    # Most of it goes to building LLVM, so one build serves both steps below.
    timeout-minutes: 360
    steps:
      - name: Build the fuzz targets
        uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          language: c++
          sanitizer: address
      - name: Prune the corpus
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: prune
          sanitizer: address
          fuzz-seconds: 600
      - name: Fuzz
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: batch
          sanitizer: address
          fuzz-seconds: 3600
