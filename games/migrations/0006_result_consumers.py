from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0005_plain_model_names")]

    operations = [
        migrations.AddField(
            model_name="pendingresult",
            name="consumed_by",
            field=ArrayField(base_field=models.TextField(), db_default=[], default=list, size=None),
        ),
    ]
