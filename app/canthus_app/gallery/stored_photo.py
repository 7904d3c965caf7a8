"""One of the gallery's photos with its landmarks, and what is known about it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from canthus.arrays import Pixels
from canthus.face.quality import Quality, assess
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Origin, StoredPhoto
from canthus.workflows.correct import stored_pixels
from canthus_app.gallery.came_with import particular_facts
from canthus_app.gallery.listings import file_name
from canthus_app.jobs import Job
from canthus_app.widgets.controls import column
from canthus_app.widgets.face_view import FacePhotoView
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.text import Label
from canthus_app.wording import place_in_file

GRACE = 120  # ms


def _origin_facts(origin: Origin) -> list[tuple[str, str]]:
    facts = [
        ("Captured", str(origin.captured or "Not known")),
        ("Source", origin.source or "Not known"),
        ("File", file_name(origin)),
    ]
    camera = [("Camera", str(origin.camera))] if origin.camera else []
    aspect = [("Pixel aspect", f"Set to {origin.aspect:g}")] if origin.aspect else []
    return facts + camera + aspect + place_in_file(origin.page, origin.seconds)


class PhotoDetails(QWidget):
    """The words. The picture is `view`, for the owner to place."""

    def __init__(self) -> None:
        super().__init__()
        self.photo: StoredPhoto | None = None
        self.view, self.facts = FacePhotoView("Enrolled photo"), Facts()
        self.view.setMinimumHeight(140)
        self.warnings = Label(role="warning", wrap=True)
        self.setLayout(column(self.warnings, self.facts, spacing=4))
        self.job = Job(self)
        self.job.failed.connect(self._blank)
        # The last photo must not linger under someone else's name, nor blink away for a quick one.
        self._overdue = QTimer(self, singleShot=True, interval=GRACE)
        self._overdue.timeout.connect(self._blank)
        self.job.busy_changed.connect(self._follow)

    def show_photo(self, gallery: Gallery, photo: StoredPhoto) -> None:
        def read() -> tuple[Pixels, Quality]:
            pixels = stored_pixels(gallery, photo.id)
            return pixels, assess(pixels, photo.face)

        self.photo = photo
        self.job.start(read, lambda result: self._show(photo, *result))

    def clear(self) -> None:
        self.photo = None
        self.job.cancel()
        self._blank()

    def _follow(self, busy: bool) -> None:
        self._overdue.start() if busy else self._overdue.stop()

    def _show(self, photo: StoredPhoto, pixels: Pixels, quality: Quality) -> None:
        self.view.set_photo(pixels)
        self.view.set_faces([photo.face], photo.face)
        self.view.show_face()
        height, width = pixels.shape[:2]
        size = ("Size", f"{width:,} × {height:,} px")
        origin = [*_origin_facts(photo.origin), size, ("SHA-256", photo.sha256)]
        self.facts.state(
            [*particular_facts(photo.particulars), *origin],
            [("Quality", f"{photo.quality:.2f}"), *quality.facts],
        )
        self._warn(" ".join(filter(None, (quality.unsuitable, *quality.warnings))))

    def _blank(self, problem: str = "") -> None:
        self.view.set_photo(None)
        self.view.set_faces([], None)
        self.facts.state([])
        self._warn(problem)

    def _warn(self, text: str) -> None:
        self.warnings.setText(text)
        self.warnings.setVisible(bool(text))
