# Copyright 2026 The iselfuzz authors
#
# Licensed under the Apache License, Version 2.0 (the "License");
# you may not use this file except in compliance with the License.
# You may obtain a copy of the License at
#
#     http://www.apache.org/licenses/LICENSE-2.0
#
# Unless required by applicable law or agreed to in writing, software
# distributed under the License is distributed on an "AS IS" BASIS,
# WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
# See the License for the specific language governing permissions and
# limitations under the License.
#
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

# For projects/iselfuzz in OSS-Fuzz. The submitter fills in the REPLACE_WITH value.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends ninja-build zip
ARG LLVM_BRANCH=release/23.x
RUN git clone --depth 1 --branch "$LLVM_BRANCH" \
    https://github.com/llvm/llvm-project.git "$SRC/llvm-project"
RUN git clone --depth 1 REPLACE_WITH_REPOSITORY_URL "$SRC/iselfuzz"
WORKDIR $SRC/iselfuzz
RUN cp scripts/oss-fuzz/build.sh "$SRC/"
