/* Prints the Merkle root of the lines of standard input.
 *
 *   cc root.c $(pkg-config --cflags --libs vkmr) -o root */
#include <stdio.h>
#include <vkmr.h>

int main(void) {
  vkmr_context* context = NULL;
  vkmr_tree* tree = NULL;
  uint8_t root[32];

  vkmr_status status = vkmr_context_new(NULL, &context);
  if (status == VKMR_OK) status = vkmr_tree_new(context, NULL, &tree);
  if (status == VKMR_OK) status = vkmr_tree_read(tree, 0);
  if (status == VKMR_OK) status = vkmr_tree_root(tree, root, NULL);

  if (status == VKMR_OK) {
    for (int i = 0; i < 32; ++i) printf("%02x", root[i]);
    printf("\n");
  } else {
    fprintf(stderr, "root: %s\n", vkmr_message());
  }
  vkmr_tree_free(tree);
  vkmr_context_free(context);
  return fflush(stdout) == 0 ? (int)status : VKMR_BAD_INPUT;
}
