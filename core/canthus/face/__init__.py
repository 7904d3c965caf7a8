"""Finding faces: detection, landmarks, pose and the shape model."""
