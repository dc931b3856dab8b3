# Installs what findings' reproducers are made from into share/iselfuzz/evidence.

set(evidence_folder ${PROJECT_BINARY_DIR}/share/iselfuzz/evidence)

copy_files(triage/evidence/templates ${evidence_folder})
copy_files(target/runner/runtime ${evidence_folder}/runtime)
