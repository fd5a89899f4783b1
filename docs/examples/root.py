#!/usr/bin/env python3
"""Prints the Merkle root of the lines of standard input, through libvkmr.

If that is not installed in a system folder, set LD_LIBRARY_PATH to the folder that has it.
"""
import sys
from ctypes import CDLL, byref, c_char_p, c_size_t, c_void_p, create_string_buffer

NAMES = {"darwin": "libvkmr.1.dylib", "win32": "libvkmr.dll"}
vkmr = CDLL(NAMES.get(sys.platform, "libvkmr.so.1"))
vkmr.vkmr_message.restype = c_char_p


def check(status):
    if status != 0:
        print("root.py:", vkmr.vkmr_message().decode(), file=sys.stderr)
        sys.exit(status)


context, tree = c_void_p(), c_void_p()
root = create_string_buffer(32)
try:
    check(vkmr.vkmr_context_new(None, byref(context)))
    check(vkmr.vkmr_tree_new(context, None, byref(tree)))
    # For a file or a pipe, vkmr_tree_read(tree, 0) is faster. This works for any source of bytes.
    while piece := sys.stdin.buffer.read(1 << 24):
        check(vkmr.vkmr_tree_write(tree, piece, c_size_t(len(piece))))
    check(vkmr.vkmr_tree_root(tree, root, None))
finally:
    vkmr.vkmr_tree_free(tree)
    vkmr.vkmr_context_free(context)
print(root.raw.hex())
