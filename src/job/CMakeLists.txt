vkmr_library(job
  SOURCES verify_proofs.cpp run/engine_pool.cpp run/growing_tree.cpp run/row_ledger.cpp
          run/prefix_watch.cpp run/states.cpp run/tree_builder.cpp
  USES vkmr_auto vkmr_dataset)

# From named data to a tree. With this, libvkmr has all that it needs.
vkmr_library(data
  SOURCES context.cpp data_run.cpp file_kind.cpp inputs.cpp other_recipes.cpp outputs.cpp
          packed_parts.cpp supervisor.cpp trust.cpp
  USES vkmr_job vkmr_net)
vkmr_compile_small(vkmr_data)

if(PROJECT_IS_TOP_LEVEL)
  vkmr_library(operations
    SOURCES audit.cpp check.cpp count.cpp devices.cpp diff.cpp merge.cpp proof_subject.cpp prove.cpp
            repair.cpp root.cpp signatures.cpp similar_names.cpp tree.cpp verify.cpp write_proofs.cpp
    USES vkmr_bench vkmr_data vkmr_diff vkmr_log vkmr_repair)
  vkmr_use(vkmr_operations UTF8PROC utf8proc.h LIBRARY utf8proc)
  vkmr_compile_small(vkmr_operations)
endif()
