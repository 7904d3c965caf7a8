"""3D-GEM: a face from one photo, seen from other directions."""
