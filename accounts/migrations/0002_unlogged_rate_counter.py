from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.RunSQL(
            "ALTER TABLE accounts_ratecounter SET UNLOGGED", "ALTER TABLE accounts_ratecounter SET LOGGED"
        )
    ]
