# For projects/iselfuzz in OSS-Fuzz. The submitter fills in the REPLACE_WITH value.
FROM gcr.io/oss-fuzz-base/base-builder
RUN apt-get update && apt-get install -y --no-install-recommends ninja-build zip
ARG LLVM_BRANCH=release/22.x
RUN git clone --depth 1 --branch "$LLVM_BRANCH" \
    https://github.com/llvm/llvm-project.git "$SRC/llvm-project"
RUN git clone --depth 1 REPLACE_WITH_REPOSITORY_URL "$SRC/iselfuzz"
WORKDIR $SRC/iselfuzz
RUN cp scripts/oss-fuzz/build.sh "$SRC/"
