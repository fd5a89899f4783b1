// Keccak-256 of a record, twice, or of two nodes in ascending order.

const int kLeafHashes = 2;

#include "keccak/tree.glsl"
