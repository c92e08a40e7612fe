import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_result_consumers"),
    ]

    operations = [
        migrations.CreateModel(
            name="GameFailure",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="failure",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                ("since", models.DateTimeField()),
                ("retry_at", models.DateTimeField(db_index=True)),
                ("error", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="ProbeRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("padding", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="ProcessReport",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "role",
                    models.CharField(
                        choices=[("web", "Web"), ("worker", "Worker"), ("listener", "Listener")], max_length=10
                    ),
                ),
                ("at", models.DateTimeField()),
                ("in_flight", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="last_outage",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.CreateModel(
            name="FailedTurn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn", models.PositiveIntegerField()),
                ("started_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField()),
                (
                    "game",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="failed_turns",
                        to="games.game",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("game", "turn"), name="failed_turn_once")],
            },
        ),
        migrations.RunSQL(
            "ALTER TABLE games_proberow SET (fillfactor = 10, autovacuum_enabled = false), SET UNLOGGED",
            migrations.RunSQL.noop,
        ),
    ]
