"""Spartans (Juefei-Xu, Luu and Savvides, 2015): matching by the eyes and brows alone."""
