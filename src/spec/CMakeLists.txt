vkmr_library(spec SOURCES given_spec.cpp options.cpp row_types.cpp USES vkmr_schemes)
