# What libvkmr needs.
vkmr_library(job
  SOURCES verify_proofs.cpp run/engine_pool.cpp run/growing_tree.cpp run/row_ledger.cpp
          run/prefix_watch.cpp run/states.cpp run/tree_builder.cpp
  USES vkmr_auto vkmr_records)

if(PROJECT_IS_TOP_LEVEL)
  vkmr_library(operations
    SOURCES audit.cpp check.cpp context.cpp count.cpp data_run.cpp devices.cpp diff.cpp file_kind.cpp
            inputs.cpp merge.cpp other_recipes.cpp outputs.cpp packed_parts.cpp proof_subject.cpp prove.cpp repair.cpp root.cpp
            signatures.cpp similar_names.cpp tree.cpp trust.cpp verify.cpp write_proofs.cpp
    USES vkmr_bench vkmr_dataset vkmr_diff vkmr_job vkmr_log vkmr_repair)
  vkmr_use(vkmr_operations UTF8PROC utf8proc.h LIBRARY utf8proc)
  vkmr_compile_small(vkmr_operations)
endif()
