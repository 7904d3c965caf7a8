"""The open case: saving as the analyst works, its workspace, its menu and its report."""
