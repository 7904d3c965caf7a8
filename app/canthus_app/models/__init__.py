"""Installing the optional models."""
