"""The gallery: subjects, photos and templates in one journalled HDF5 file."""
