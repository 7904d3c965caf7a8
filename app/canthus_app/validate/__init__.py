"""The Validate workspace: measure the matchers on a laboratory's own labelled photos."""
