# The submitter fills in each REPLACE_WITH value. See docs/reference/oss-fuzz.md.
homepage: "REPLACE_WITH_REPOSITORY_URL"
main_repo: "REPLACE_WITH_REPOSITORY_URL"
primary_contact: "REPLACE_WITH_CONTACT_ADDRESS"
language: c++
base_os_version: ubuntu-24-04
# Only libFuzzer is given the custom mutator and the worker's coverage there.
fuzzing_engines:
  - libfuzzer
sanitizers:
  - address
architectures:
  - x86_64
