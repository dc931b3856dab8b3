# Fuzzes for an hour each week and prunes the corpus each month, with the build
# in .clusterfuzzlite/. Copy it to .github/workflows/. See
# docs/reference/oss-fuzz.md.
name: ClusterFuzzLite

on:
  schedule:
    - cron: "23 2 * * 6"
    - cron: "23 14 1 * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

concurrency: clusterfuzzlite

jobs:
  fuzz:
    runs-on: ubuntu-latest
    # Most of it goes to building LLVM.
    timeout-minutes: 360
    steps:
      # The actions read base_os_version from here. Without it they would run
      # the targets on an older Ubuntu than the one that built them.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build the fuzz targets
        uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          language: c++
          keep-unaffected-fuzz-targets: true
          sanitizer: address
      # A run does only one of the two: pruning deletes the targets, and a run
      # can upload a corpus only once.
      - name: Fuzz or prune
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ github.event.schedule == '23 14 1 * *' && 'prune' || 'batch' }}
          sanitizer: address
          fuzz-seconds: 3600
