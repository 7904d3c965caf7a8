"""An HDF5 file that survives crashes, and structures in it that can be erased in place."""
