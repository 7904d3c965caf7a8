import pytest
from PIL import Image

from canthus.workflows.demo import SECOND


@pytest.fixture(scope="session")
def portrait():
    return Image.open(SECOND / "Demo Alder" / "smiling.jpg").convert("RGB")
