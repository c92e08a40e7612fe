from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_audit_log_is_final"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="redeals",
            field=models.JSONField(db_default=[], default=list),
        ),
    ]
