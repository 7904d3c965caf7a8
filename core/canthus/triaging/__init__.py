"""From footage and seized photos to people: faces, pieces of track, tracks, and groups of them."""
