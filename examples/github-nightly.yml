# Copy this to .github/workflows/ in a repository that holds iselfuzz. The last
# job fails if there is a regression, or if a shard failed. The first night has
# no compiler to compare with, so all that it finds counts. See docs/nightly.md.
name: iselfuzz nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night builds on the folder of the one before.
concurrency: iselfuzz-nightly

defaults:
  run:
    shell: bash

env:
  SECONDS_PER_SHARD: 3600
  # Used if it exists.
  KNOWN: known-failures.txt

# Folders travel as tar files, since an artifact loses its scripts' permissions.
jobs:
  replay:
    runs-on: ubuntu-latest
    container: debian:12
    outputs:
      since: ${{ steps.start.outputs.since }}
    steps:
      - id: start
        run: echo "since=$(date +%s)" >>"$GITHUB_OUTPUT"
      - uses: actions/checkout@v7
      - run: scripts/setup.sh
      - uses: actions/cache/restore@v5
        with:
          path: campaign
          key: iselfuzz-campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: iselfuzz-campaign-
      - uses: actions/cache/restore@v5
        with:
          path: baseline
          key: iselfuzz-baseline-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: iselfuzz-baseline-
      - name: Check that last night's compiler runs
        run: if [[ -d baseline ]]; then baseline/llc --version; fi
      - name: Replay the stored findings
        run: |
          mkdir -p campaign
          if [[ -f campaign/campaign.json ]]; then
            build/bin/iselfuzz replay campaign || (($? == 1 || $? == 3))
          fi
          tar -czf replayed.tgz campaign
      - uses: actions/upload-artifact@v7
        with:
          name: replayed
          path: replayed.tgz
          retention-days: 3
          overwrite: true

  fuzz:
    needs: replay
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v7
      - run: scripts/setup.sh
      - uses: actions/download-artifact@v8
        with:
          name: replayed
      - name: Fuzz
        env:
          SHARDS: ${{ strategy.job-total }}
        run: |
          tar -xzf replayed.tgz
          build/bin/iselfuzz run --out campaign --time "$SECONDS_PER_SHARD" \
            --seed "$GITHUB_RUN_ID" --shard "$SHARD/$SHARDS" || (($? == 1))
      - name: Pack what was found, even after a failure
        if: ${{ !cancelled() }}
        run: |
          mv campaign "shard-$SHARD"
          tar -czf "shard-$SHARD.tgz" "shard-$SHARD"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.tgz
          retention-days: 3
          overwrite: true

  report:
    needs: [replay, fuzz]
    if: ${{ !cancelled() && needs.replay.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v7
      - run: scripts/setup.sh
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Merge the shards
        run: |
          for archive in shard-*.tgz; do tar -xzf "$archive"; done
          shards=(shard-*/campaign.json)
          build/bin/iselfuzz merge "${shards[@]%/*}" --out campaign
      - uses: actions/cache/restore@v5
        with:
          path: baseline
          key: iselfuzz-baseline-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: iselfuzz-baseline-
      - name: Try what is new on last night's compiler
        id: compare
        continue-on-error: true
        env:
          SINCE: ${{ needs.replay.outputs.since }}
        run: |
          if [[ -d baseline ]]; then
            build/bin/iselfuzz replay campaign --since "$SINCE" --baseline baseline/llc ||
              (($? == 1 || $? == 3))
          fi
      - uses: actions/cache/save@v5
        with:
          path: campaign
          key: iselfuzz-campaign-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Report
        id: report
        env:
          SINCE: ${{ needs.replay.outputs.since }}
          FUZZED: ${{ needs.fuzz.result }}
          COMPARED: ${{ steps.compare.outcome }}
        run: |
          errors=()
          if [[ $FUZZED != success ]]; then
            errors=(--error "a shard did not end well; see the logs of the fuzz jobs")
          fi
          if [[ $COMPARED != success ]]; then
            errors+=(--error "what is new could not be tried on last night's compiler")
          fi
          known=()
          if [[ -f $KNOWN ]]; then known=(--known "$KNOWN"); fi
          status=0
          build/bin/iselfuzz report campaign --since "$SINCE" --fail-if-new "${known[@]}" \
            --junit campaign/junit.xml --markdown campaign/summary.md "${errors[@]}" || status=$?
          tar -czf campaign.tgz campaign
          cat campaign/summary.md >>"$GITHUB_STEP_SUMMARY"
          echo "checked=$((status <= 1))" >>"$GITHUB_OUTPUT"
          exit "$status"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: campaign
          path: |
            campaign.tgz
            campaign/report.html
          overwrite: true
      # After a night that did not check all, the older compiler stays.
      - name: Keep tonight's compiler
        id: keep
        if: ${{ !cancelled() && steps.report.outputs.checked == '1' }}
        run: |
          linked=$(sed -n 's/^LLVM_DIR:[A-Z]*=//p' build/CMakeCache.txt)
          rm -rf baseline
          examples/keep-llc.sh "${linked%/lib/cmake/llvm}/bin/llc" baseline
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.keep.outcome == 'success' }}
        with:
          path: baseline
          key: iselfuzz-baseline-${{ github.run_id }}-${{ github.run_attempt }}
