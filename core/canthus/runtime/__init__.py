"""What runs the networks, and the threads that share that work."""
