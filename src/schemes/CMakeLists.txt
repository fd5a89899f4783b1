vkmr_library(schemes SOURCES bitcoin.cpp keccak.cpp openzeppelin.cpp rfc6962.cpp table.cpp
  USES vkmr_tree)
