"""Photos, video frames, ANSI/NIST-ITL records and manifests, as they arrive."""
