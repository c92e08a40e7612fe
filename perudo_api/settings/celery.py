"""Celery's queues and schedule."""

CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_keepalive": True, "socket_connect_timeout": 5, "socket_timeout": 10}
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_TASK_TIME_LIMIT = 300
CELERY_DB_REUSE_MAX = 1000  # Without it, Celery opens a new database connection for every task.
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"celery": {}, "outbox": {"routing_key": "outbox"}}
CELERY_TASK_ROUTES = {"outbox.*": {"queue": "outbox"}}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # No schedule file is needed: due times are in the database.
CELERY_BEAT_SCHEDULE = {
    # These tasks expire, or they would pile up while the workers are down.
    "sweep": {"task": "games.sweep", "schedule": 0.5, "options": {"expires": 3}},
    **{
        f"deliver-{lane}": {"task": "outbox.deliver", "args": [lane], "schedule": 2, "options": {"expires": 4}}
        for lane in ("mail", "push", "webhook")
    },
    "chores": {"task": "games.chores", "schedule": 5, "options": {"expires": 5}},
    "forget-old": {"task": "games.forget_old", "schedule": 60, "options": {"expires": 60}},
    "forget-keys": {"task": "accounts.forget_keys", "schedule": 600, "options": {"expires": 600}},
}
