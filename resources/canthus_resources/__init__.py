"""The trained models, depth map, demo photos and icons that ship with Canthus."""

from pathlib import Path

FOLDER = Path(__file__).parent
