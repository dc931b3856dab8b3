# Copy this to .github/workflows/ in a fork of llvm-project, and set the
# repository's variable ISELFUZZ_REPOSITORY to the OWNER/NAME that holds
# iselfuzz. The job fails if a pull request breaks a case that worked before it.
# See docs/reference/ci.md.
name: iselfuzz review

# The job runs the pull request's code, so never make this pull_request_target.
on:
  pull_request:
    paths:
      - llvm/include/llvm/CodeGen/**
      - llvm/include/llvm/Target/**
      - llvm/lib/CodeGen/**
      - llvm/lib/Target/**

permissions:
  contents: read

concurrency:
  group: iselfuzz-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  # Coverage needs the backend of the host.
  BACKENDS: AArch64;RISCV;X86
  SECONDS_TO_FUZZ: 300

jobs:
  review:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install what builds LLVM
        run: |
          : "${ISELFUZZ_REPOSITORY:?set this variable of the repository}"
          apt-get update
          apt-get install -y --no-install-recommends \
            ca-certificates clang-19 cmake g++ git lld-19 ninja-build python3
        env:
          ISELFUZZ_REPOSITORY: ${{ vars.ISELFUZZ_REPOSITORY }}
      # This is the pull request merged into its base, which is the first parent.
      - uses: actions/checkout@v7
        with:
          path: llvm-project
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.ISELFUZZ_REPOSITORY }}
          path: iselfuzz
          persist-credentials: false

      # llc is linked with static libraries, so a copy outlasts the next build.
      - name: Build llc without the patch
        run: |
          git -C llvm-project checkout --quiet --detach "$GITHUB_SHA^"
          cmake -S llvm-project/llvm -B llvm-build -G Ninja -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DLLVM_USE_LINKER=lld \
            -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_TARGETS_TO_BUILD="$BACKENDS" \
            -DLLVM_APPEND_VC_REV=OFF
          ninja -C llvm-build llc
          cp llvm-build/bin/llc baseline-llc
      - name: Build LLVM with the patch, and iselfuzz on it
        run: |
          git -C llvm-project checkout --quiet --detach "$GITHUB_SHA"
          ninja -C llvm-build llc llvm-reduce llvm-libraries
          LLVM_DIR=llvm-build iselfuzz/scripts/setup.sh

      - name: Review
        working-directory: llvm-project
        run: |
          status=0
          git diff "$GITHUB_SHA^" "$GITHUB_SHA" |
            ../iselfuzz/build/bin/iselfuzz run --diff - --baseline ../baseline-llc \
              --time "$SECONDS_TO_FUZZ" --out ../review || status=$?
          echo "REVIEW_STATUS=$status" >>"$GITHUB_ENV"
          exit "$status"
      - name: Write the summary, even after a failure
        if: ${{ !cancelled() }}
        run: |
          errors=()
          if [[ ${REVIEW_STATUS:-} != [01] ]]; then
            errors=(--error "the review did not end well; see the job's log")
          fi
          if ! iselfuzz/build/bin/iselfuzz report review --markdown summary.md "${errors[@]}"; then
            echo "iselfuzz has no result; see the job's log." >>"$GITHUB_STEP_SUMMARY"
            exit 2
          fi
          cat summary.md >>"$GITHUB_STEP_SUMMARY"
          # An artifact would lose its scripts' permissions.
          tar -czf review.tgz review
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: review
          path: |
            review.tgz
            review/report.html
          overwrite: true
