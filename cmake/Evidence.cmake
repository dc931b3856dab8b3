# Installs what findings' reproducers are made from into share/iselfuzz/evidence.

set(evidence_folder ${PROJECT_BINARY_DIR}/share/iselfuzz/evidence)

function(copy_for_evidence folder destination)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*)
  foreach(file IN LISTS files)
    configure_file(${file} ${destination}/ COPYONLY)
  endforeach()
endfunction()

file(MAKE_DIRECTORY ${evidence_folder}/runtime)
copy_for_evidence(triage/evidence/templates ${evidence_folder})
copy_for_evidence(target/runner/runtime ${evidence_folder}/runtime)
