"""The photos and galleries that the speed benchmark works on, each made when first needed."""

import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

import gallery_scale

LARGEST_PORTRAIT = 750  # pixels


def canthus(*words, models=None):
    """Runs the installed command. It may refuse some inputs, but not all."""
    program = Path(sysconfig.get_path("scripts"), "canthus")
    settings = models and os.environ | {"CANTHUS_MODELS": str(models)}
    done = subprocess.run([program, *map(str, words)], capture_output=True, text=True, env=settings)
    if done.returncode > 1 or (done.returncode and not done.stdout):
        sys.exit(f"canthus {words[0]} failed: {done.stderr[-500:]}")


@dataclass
class Inputs:
    photos: Path  # with a folder for each person
    most_people: int | None
    kept: Path  # for the synthetic galleries
    sizes: list[int]  # of those
    scratch: Path

    @cached_property
    def people(self):
        """Each one's photos."""
        folders = sorted(path for path in self.photos.iterdir() if path.is_dir())
        return [sorted(folder.iterdir()) for folder in folders[: self.most_people]]

    @property
    def probes(self):
        return [photos[1] for photos in self.people if photos[1:]]

    def folder(self, people, each=1):
        """With `each` photos of that many people, of those who have enough."""
        folder = self.scratch / f"{people} people, {each} each"
        if not folder.exists():
            for photos in [photos for photos in self.people if len(photos) >= each][:people]:
                own = folder / photos[0].parent.name
                own.mkdir(parents=True)
                for photo in photos[:each]:
                    shutil.copy(photo, own)
        return folder

    def gallery(self, people):
        path = self.scratch / f"{people}.h5"
        if not path.exists():
            canthus("enroll", path, self.folder(people), "--face", "centre")
        return path

    @property
    def everyone(self):
        return self.gallery(len(self.people))

    @property
    def largest(self):
        return gallery_scale.built(self.kept, max(self.sizes))

    def scene(self, width, height):
        """A JPEG of that size, with a probe in the middle of a grainy background."""
        path, side = self.scratch / f"{width}x{height}.jpg", min(height, LARGEST_PORTRAIT)
        if not path.exists():
            grain = np.random.default_rng(0).integers(90, 150, (height // 4, width // 4, 3), "u1")
            pixels = cv2.resize(grain, (width, height))
            top, left = (height - side) // 2, (width - side) // 2
            portrait = cv2.resize(cv2.imread(str(self.probes[0])), (side, side))
            pixels[top : top + side, left : left + side] = portrait
            cv2.imwrite(str(path), pixels)
        return path
