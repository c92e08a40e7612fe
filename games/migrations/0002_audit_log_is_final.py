from django.db import migrations

FORWARDS = """
CREATE FUNCTION refuse_to_change_the_audit_log() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE EXCEPTION 'The audit log cannot be changed.'; END $$;
CREATE TRIGGER audit_log_is_final BEFORE UPDATE OR DELETE ON games_auditentry
    FOR EACH ROW EXECUTE FUNCTION refuse_to_change_the_audit_log();
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]

    operations = [migrations.RunSQL([FORWARDS], "DROP FUNCTION refuse_to_change_the_audit_log CASCADE")]
