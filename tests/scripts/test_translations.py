"""scripts/translations, on a small project of its own."""

import gettext

import pytest

from scripts.translations import main

SOURCE = """
from django.utils.translation import gettext_lazy as _, ngettext, pgettext
_("Hello, {name}")
ngettext("One die", "{count} dice", count)
# Translators: A verb.
pgettext("button", "Bid")
"""
TRANSLATED = """# A note for translators.
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

# A comment.
msgid "Hello, {name}"
msgstr "Привет, {name}"

msgid "One die"
msgid_plural "{count} dice"
msgstr[0] "{count} кубик"
msgstr[1] "{count} кубика"
msgstr[2] "{count} кубиков"

msgctxt "button"
msgid "Bid"
msgstr "Ставить"
"""
CODE, PO, MO = "games/code.py", *(f"perudo_api/locale/ru/LC_MESSAGES/django.{suffix}" for suffix in ("po", "mo"))


@pytest.fixture
def root(tmp_path):
    for name, text in ((CODE, SOURCE), (PO, TRANSLATED)):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert main([], tmp_path) == main(["--check"], tmp_path) == 0
    return tmp_path


def replace(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_it_compiles_what_gettext_reads_and_keeps_the_notes(root):
    russian = gettext.translation("django", root / "perudo_api/locale", ["ru"])
    assert russian.pgettext("button", "Bid") == "Ставить"
    assert [russian.ngettext("One die", "{count} dice", n).split()[1] for n in (21, 3, 11)] == [
        *("кубик", "кубика", "кубиков")
    ]
    for note in ("# A note for translators.", "# A comment.", "#. Translators: A verb."):
        assert note in (root / PO).read_text(encoding="utf-8")


def test_the_files_depend_on_neither_line_numbers_nor_the_date(root, time_machine):
    replace(root / CODE, "\n", "\n\n")
    replace(root / CODE, "A verb.\n\n", "A verb.\n")
    time_machine.move_to("2040-01-01")
    assert main(["--check"], root) == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "problem"),
    [
        (CODE, '_("Hello', '_("Bye")\n_("Hello', "missing translation: 'Bye'"),
        (PO, '"Ставить"', '""', "missing translation: 'Bid'"),
        (PO, "msgctxt", "#, fuzzy\nmsgctxt", "fuzzy translation: 'Bid'"),
        (CODE, '_("Hello, {name}")', "", "unused translation: 'Hello, {name}'"),
        (PO, '"{count} кубиков"', '""', "missing plural form"),
        (PO, 'msgstr[2] "{count} кубиков"\n', "", "missing plural form"),
        (PO, "Привет, {name}", "Привет, {имя}", "placeholders differ"),
        (PO, "Привет, {name}", "Привет, {name", "placeholders differ"),
        (PO, '"{count} кубик"', '"Один кубик"', "placeholders differ"),
        (PO, "Ставить", "Поставить", "django.mo is stale"),
        (CODE, "A verb.", "An order.", "django.po is stale"),
        (CODE, '_("Hello', '_(f"Bye, {name}")\n_("Hello', "games/code.py:3: cannot extract"),
    ],
)
def test_the_check_fails_and_writes_nothing(root, capsys, name, old, new, problem):
    replace(root / name, old, new)
    before = [(root / file).read_bytes() for file in (PO, MO)]
    assert main(["--check"], root) == 1
    assert problem in capsys.readouterr().err
    assert [(root / file).read_bytes() for file in (PO, MO)] == before


def test_the_check_fails_without_a_compiled_file(root, capsys):
    (root / MO).unlink()
    assert main(["--check"], root) == 1
    assert "django.mo is stale" in capsys.readouterr().err


def test_a_reworded_sentence_keeps_its_translation_and_comment_for_review(root):
    replace(root / CODE, "Hello, {name}", "Hello, {name}!")
    assert main([], root) == 1
    entry = '# A comment.\n#, fuzzy, python-brace-format\nmsgid "Hello, {name}!"\nmsgstr "Привет, {name}"'
    assert entry in (root / PO).read_text(encoding="utf-8")
