from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_redeals"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="inboundmail",
            index=models.Index(fields=["received_at"], name="inbound_mail_age"),
        ),
    ]
