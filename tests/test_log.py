import errno

import pytest

from canthus_app.log import explain, log_file


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (KeyError("Ann Quill"), "Something unexpected went wrong: KeyError: 'Ann Quill'."),
        (OSError(errno.EACCES, "Denied", "Ann Quill"), "Could not use Ann Quill: Denied."),
    ],
)
def test_the_user_gets_the_cause_and_the_log_gets_no_name(error, said):
    assert explain(error).startswith(said)
    logged = log_file().read_text()
    assert type(error).__name__ in logged and "Quill" not in logged
