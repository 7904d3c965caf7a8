"""The `canthus` command. Nothing here imports Qt, and the engine loads only once a command runs."""
