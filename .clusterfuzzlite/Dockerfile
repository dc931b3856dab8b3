# As scripts/oss-fuzz/Dockerfile, but on the checkout that is under test.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends ninja-build zip
ARG LLVM_BRANCH=release/23.x
RUN git clone --depth 1 --branch "$LLVM_BRANCH" \
    https://github.com/llvm/llvm-project.git "$SRC/llvm-project"
COPY . $SRC/iselfuzz
WORKDIR $SRC/iselfuzz
COPY .clusterfuzzlite/build.sh $SRC/
