"""A case as a PDF. It needs no window, and any thread can write it."""
