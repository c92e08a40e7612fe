"""Limits on the settings file, on the answers to `perudo setup`, and on kept backups."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from perudo_api.cli.main import _parser
from perudo_api.cli.setup.interview import Interview
from perudo_api.common import settings_file
from perudo_api.common.data_folder import LocalError
from tests.limits.table import row


@row("`settings.env`")
def test_the_settings_file(data_folder, most):
    data_folder.settings_file.write_text("PERUDO_WORKERS=3".ljust(most))
    assert settings_file.values(data_folder) == {"PERUDO_WORKERS": "3"}
    data_folder.settings_file.write_text("PERUDO_WORKERS=3".ljust(most + 1))
    with pytest.raises(ImproperlyConfigured, match="too much"):
        settings_file.values(data_folder)


@row("An answer to `perudo setup`")
def test_an_answer(most):
    interview = Interview({"imap": "x" * most, "smtp": "x" * (most + 1)}, asks=False)
    assert interview.ask("imap", "", str) == "x" * most
    with pytest.raises(LocalError, match=f"at most {most}"):
        interview.ask("smtp", "", str)


@row("`perudo backup --keep`", "least, most")
def test_kept_backups(least, most):
    parser = _parser(["backup"])
    assert [parser.parse_args(["backup", f"--keep={n}"]).keep for n in (least, most)] == [least, most]
    for count in (least - 1, most + 1):
        with pytest.raises(SystemExit):
            parser.parse_args(["backup", f"--keep={count}"])
