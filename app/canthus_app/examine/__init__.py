"""The Examine workspace: two originals, a checklist and opinions."""
