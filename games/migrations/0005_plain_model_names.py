from django.db import migrations

RENAMED = {"Pairing": "PairEvidence", "Standing": "PlayerStats", "Tally": "PendingResult"}


class Migration(migrations.Migration):
    """Only the Python names change. Each table's name is fixed first, so that the rename leaves it alone."""

    dependencies = [("games", "0004_ages_are_indexed")]

    operations = [
        *(migrations.AlterModelTable(old, f"games_{old.lower()}") for old in RENAMED),
        *(migrations.RenameModel(old, new) for old, new in RENAMED.items()),
    ]
