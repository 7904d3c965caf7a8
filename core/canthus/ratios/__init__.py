"""Score-based likelihood ratios for one-to-one comparison."""
