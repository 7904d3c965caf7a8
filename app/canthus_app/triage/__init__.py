"""The Triage workspace: from footage and seized photos to the people in them."""
