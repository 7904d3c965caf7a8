import pytest

from canthus.gallery.gallery import Gallery
from canthus.media.entries import list_entries
from canthus.workflows.demo import PEOPLE
from canthus.workflows.enrol import Enrolled, enrol


@pytest.fixture
def gallery(tmp_path):
    with Gallery.create(tmp_path / "gallery.h5") as gallery:
        yield gallery


@pytest.fixture(scope="session")
def people():
    return list_entries([PEOPLE])


@pytest.fixture(scope="session")
def rows_of(engine):
    """The rows of an enrolment, one by one as they are reported."""

    def rows(gallery, entries, **options):
        for report in enrol(engine, gallery, entries, **options):
            yield from report.rows if isinstance(report, Enrolled) else ()

    return rows
