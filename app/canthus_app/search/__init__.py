"""The Search workspace: a probe, its poses, its candidates and their correlation planes."""
