"""The Canthus engine: forensic face comparison as a library. It imports no Qt."""
