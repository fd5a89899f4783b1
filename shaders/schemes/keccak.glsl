// Keccak-256 of a record, or of two nodes in ascending order.

const int kLeafHashes = 1;

#include "keccak/tree.glsl"
