/* libvkmr: Merkle roots and proofs, on GPU or CPU. docs/library.md is the manual.
 *
 * Threads may share a context. A tree is for one thread at a time.
 * Structs grow at their end: zero them, and set struct_size to their sizeof. */
#ifndef VKMR_H
#define VKMR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Later releases may add codes. Anything but VKMR_OK is a failure. */
typedef enum vkmr_status {
  VKMR_OK = 0,
  VKMR_MISMATCH = 1,       /* A proof does not hold. */
  VKMR_BAD_INPUT = 2,      /* Bad arguments or records; or no file, disk space or thread. */
  VKMR_DEVICE_FAILURE = 3, /* A device is missing, has failed or computes wrongly. */
  VKMR_OUT_OF_MEMORY = 4,
  VKMR_INTERNAL_ERROR = 5,
  VKMR_CANCELLED = 6
} vkmr_status;

/* The cause of this thread's last failure, in UTF-8. Valid until its next one. */
const char* vkmr_message(void);
const char* vkmr_version(void);

typedef struct vkmr_context vkmr_context;
typedef struct vkmr_context_options {
  uint64_t struct_size;
  uint64_t threads;   /* The most that read and hash; 0 for the default. */
  const char* device; /* As `vkmr devices` lists them, or "vulkan"; NULL for "auto". */
  /* If set, a long call reports its bytes to it every 50 ms, on the caller's thread. `total` is 0
   * if it is unknown. Any result but 0 cancels that call. */
  int (*progress)(void* user, uint64_t done, uint64_t total);
  void* user;
} vkmr_context_options;

/* Options may be NULL, here and for a tree. A context may be freed before its trees. */
vkmr_status vkmr_context_new(const vkmr_context_options* options, vkmr_context** context);
void vkmr_context_free(vkmr_context* context);

enum {
  VKMR_EXACT = 1,         /* Keep empty lines, CRs, NULs and byte order marks. */
  VKMR_NUL_SEPARATED = 2, /* Lines end in NUL. */
  VKMR_KEEP_LEAVES = 4    /* For proofs and saving. It takes 32 bytes a record. */
};

typedef struct vkmr_tree vkmr_tree;
typedef struct vkmr_tree_options {
  uint64_t struct_size;
  uint64_t flags;
  uint64_t header_lines; /* To skip at the start of each input. */
  uint64_t chunk_size;   /* If not 0, inputs are cut into records of this size, not into lines. */
  const char* scheme;    /* Such as "rfc6962"; NULL: the state's, or "bitcoin". */
  const char* input;     /* What a line holds, such as "hex" or "hash"; NULL for "text". */
  const char* state;     /* The text of a saved state to go on from, or NULL. */
  const char* spec; /* All options as the words of a tagged line, such as "scheme=keccak sort". */
  uint64_t first_index; /* For a shard, whose state is to be merged. */
} vkmr_tree_options;

vkmr_status vkmr_tree_new(vkmr_context* context, const vkmr_tree_options* options,
                          vkmr_tree** tree);
/* From a saved tree, whose records can be proved. */
vkmr_status vkmr_tree_open(vkmr_context* context, const char* path, vkmr_tree** tree);
/* From the texts of states, in any order. Check the number of records afterwards. */
vkmr_status vkmr_tree_merge(vkmr_context* context, const char* const* states, size_t count,
                            vkmr_tree** tree);
void vkmr_tree_free(vkmr_tree* tree);

/* Three ways to append. Bad records may be reported by a later call. After a failed append, every
 * call on that tree fails. */

/* The next piece of an input. It may end anywhere, even inside a record. Any call of the two
 * functions below ends that input, and with it its last record. */
vkmr_status vkmr_tree_write(vkmr_tree* tree, const void* bytes, size_t size);
/* `count` whole records of any bytes, concatenated. Record i has sizes[i] bytes. With types,
 * each is a row of CSV. */
vkmr_status vkmr_tree_add(vkmr_tree* tree, const void* records, const size_t* sizes, size_t count);
/* One whole input, from where the file descriptor stands. That stays open. */
vkmr_status vkmr_tree_read(vkmr_tree* tree, int descriptor);

/* Results so far, as if a written input ended here. This tree can go on with an unfinished record;
 * one made from its state cannot. A text belongs to the tree, until the next call on it. */

/* `records` may be NULL. */
vkmr_status vkmr_tree_root(vkmr_tree* tree, uint8_t root[32], uint64_t* records);
vkmr_status vkmr_tree_state(vkmr_tree* tree, const char** text);
vkmr_status vkmr_tree_prove(vkmr_tree* tree, uint64_t index, const char** json);
vkmr_status vkmr_tree_prove_consistency(vkmr_tree* tree, uint64_t old_size, const char** json);
vkmr_status vkmr_tree_save(vkmr_tree* tree, const char* path);

/* The root of a file, a folder or an archive. A NULL `spec` gives that of `vkmr sum`. The tree is
 * saved at `tree_path`. That and `records` may be NULL. */
vkmr_status vkmr_path_root(vkmr_context* context, const char* path, const char* spec,
                           const char* tree_path, uint8_t root[32], uint64_t* records);

/* What the caller knows without the proofs. Hashes have 32 bytes. */
typedef struct vkmr_trusted {
  uint64_t struct_size;
  uint64_t records;     /* The size of the tree; 0 if it is not known. */
  uint64_t record_size; /* Of `record`. */
  const char* scheme;   /* NULL for "bitcoin". */
  const uint8_t* root;
  const uint8_t* old_root; /* A consistency proof needs it. */
  const void* record;      /* An inclusion proof needs this, as vkmr_tree_add takes it, */
  const uint8_t* leaf;     /* or its leaf. NULL means not given, even with a size of 0. */
  const char* input;       /* As for the tree that took `record`. */
  const char* spec;        /* In place of `scheme` and `input`. It may have `records=N`. */
} vkmr_trusted;

/* VKMR_OK if the text has proofs, in any format that `vkmr verify` reads, and they all hold. */
vkmr_status vkmr_verify(const char* proofs, size_t size, const vkmr_trusted* trusted);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
