"""Optional models: what can be installed, what is, and installing it."""
