"""The Gallery workspace: who is enrolled, and everything that changes it."""
