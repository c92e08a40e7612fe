"""Applying `on_delete` to a row that is committed after the account that it refers to was deleted.

A transaction reads a user, writes a row that refers to them, and commits. If the user is deleted in between, Postgres
would refuse the commit, and someone else's move would fail. Instead, a trigger that runs just before the foreign key
is checked deletes the new row or clears its reference, as the deletion would have done a moment later.

The triggers follow from the models, and are brought up to date after every `migrate`.
"""

from typing import Any

from django.apps import apps as current_apps
from django.conf import settings
from django.db import connections, models

from perudo_api.common.text import digest

# The lock waits for a deletion that is in progress. One that comes later waits for this commit, and sees the row.
# EXECUTE plans its statement each time, so the commonest check, which every notification makes, is written out.
_FUNCTION = """
CREATE OR REPLACE FUNCTION accounts_on_delete() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    present boolean;
BEGIN
    IF TG_ARGV[0] = 'SELECT true FROM "accounts_user" WHERE "id" = ($1)."user_id" FOR KEY SHARE' THEN
        SELECT true INTO present FROM accounts_user WHERE id = NEW.user_id FOR KEY SHARE;
    ELSE
        EXECUTE TG_ARGV[0] INTO present USING NEW;
    END IF;
    IF present IS NULL THEN
        EXECUTE TG_ARGV[1] USING NEW;
    END IF;
    RETURN NULL;
END $$"""
_TRIGGER = """
AFTER INSERT OR UPDATE OF "{column}" ON "{table}" DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW."{column}" IS NOT NULL) EXECUTE FUNCTION accounts_on_delete(
    'SELECT true FROM "{parent}" WHERE "{key}" = ($1)."{column}" FOR KEY SHARE',
    '{action} WHERE "{column}" = ($1)."{column}"')"""
_ACTIONS = {models.CASCADE: 'DELETE FROM "{table}"', models.SET_NULL: 'UPDATE "{table}" SET "{column}" = NULL'}
_INSTALLED = "SELECT tgname, tgrelid::regclass::text FROM pg_trigger WHERE tgfoid = to_regproc('accounts_on_delete')"

# Rows that are deleted with an account, though their foreign key to it does not cascade.
_ALSO_DELETED = ("games.Invitation",)


def foreign_keys(apps: Any = current_apps) -> list[Any]:
    """Return every foreign key to a user, or to a row that is deleted with one."""
    keys = [
        field
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.local_fields
        if field.is_relation and field.db_constraint
    ]
    deleted = {settings.AUTH_USER_MODEL, *_ALSO_DELETED}
    while True:
        found = [key for key in keys if key.related_model._meta.label in deleted]
        cascading = {key.model._meta.label for key in found if key.remote_field.on_delete is models.CASCADE}
        if cascading <= deleted:
            return found
        deleted |= cascading


def install_triggers(*, using: str, apps: Any = current_apps, **_: Any) -> None:
    """A receiver of `post_migrate`. It locks no table whose triggers are up to date."""
    wanted = dict(_trigger(key) for key in foreign_keys(apps))
    with connections[using].cursor() as cursor:
        cursor.execute(_FUNCTION)
        cursor.execute(_INSTALLED)
        installed = dict(cursor.fetchall())
        for name in wanted.keys() - installed.keys():
            cursor.execute(f'CREATE CONSTRAINT TRIGGER "{name}" {wanted[name]}')
        for name in installed.keys() - wanted.keys():
            cursor.execute(f'DROP TRIGGER "{name}" ON {installed[name]}')


def _trigger(key: Any) -> tuple[str, str]:
    """Return its name and definition. Triggers run in order of name, and a foreign key's own begins with "RI_"."""
    names = {"table": key.model._meta.db_table, "column": key.column}
    action = _ACTIONS[key.remote_field.on_delete].format(**names)
    parent = key.related_model._meta.db_table
    definition = _TRIGGER.format(**names, action=action, parent=parent, key=key.target_field.column)
    return f"OnDelete_{digest(definition)[:16]}", definition
