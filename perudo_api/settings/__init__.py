"""Django's and Celery's settings. docs/settings.md describes the variables. Loading this writes nothing."""

from importlib.metadata import version
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from perudo_api.common import environment, settings_file
from perudo_api.common.data_folder import DataFolder

_folder = DataFolder.chosen()
settings_file.load(_folder)

from perudo_api.settings import dashboard  # noqa: E402 (these modules read the settings that were just loaded)
from perudo_api.settings.mail import *  # noqa: E402, F403
from perudo_api.settings.site import *  # noqa: E402, F403
from perudo_api.settings.site import BASE_URL  # noqa: E402

DATA_DIR = _folder.path
PROBE_URL = environment.url("PERUDO_PROBE_URL", "https", "http").rstrip("/")
RATE_LIMITS = environment.switch("PERUDO_RATE_LIMITS", default=True)
SECRET_KEY = environment.text("PERUDO_SECRET_KEY") or _folder.secret_key()
_old_key = "" if environment.text("PERUDO_SECRET_KEY") else _folder.old_secret_key()
SECRET_KEY_FALLBACKS = [key for key in (environment.text("PERUDO_SECRET_KEY_FALLBACK"), _old_key) if key]
METRICS_TOKEN = environment.text("PERUDO_METRICS_TOKEN")
if METRICS_TOKEN and len(METRICS_TOKEN) < 16:
    raise ImproperlyConfigured("PERUDO_METRICS_TOKEN must have 16 characters or more.")
KEEP_DAYS = environment.number("PERUDO_KEEP_DAYS", 30, 36500, default=90)
TRUSTED_PROXIES = environment.networks("PERUDO_TRUSTED_PROXIES")
DEBUG = False
# The Host header is only ever echoed to its sender, in a link to the next page, and not at all once BASE_URL is set.
ALLOWED_HOSTS = ["*"]
globals().update(_https := environment.https_settings(BASE_URL))
# No CSRF middleware is needed: the dashboard's views check the CSRF token, and the API's cookie needs a custom header.
SILENCED_SYSTEM_CHECKS = ["security.W003"]
# HSTS covers subdomains only if the operator opts in, since they may be unrelated sites.
if _https and not _https["SECURE_HSTS_PRELOAD"]:
    SILENCED_SYSTEM_CHECKS += ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",  # No autodiscovery, so no app can register its own models.
    "django.contrib.messages",
    "django.contrib.sessions",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "django.contrib.contenttypes",
    "django.contrib.postgres",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "perudo_api.outbox",
    "accounts",
    "games",
    "django.contrib.auth",  # After `games`, which overrides its `createsuperuser`.
]
MIDDLEWARE = [
    "perudo_api.server.middleware.request_logging_middleware",
    *(["perudo_api.server.middleware.AssumeHttpsMiddleware"] if _https else []),
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "perudo_api.server.middleware.PageStaticFilesMiddleware",
    "perudo_api.server.read_limit.read_limit_middleware",
    "django.middleware.common.CommonMiddleware",
    # These three serve the dashboard, whose views check the CSRF token themselves.
    "perudo_api.server.middleware.PageSessionMiddleware",
    "perudo_api.server.middleware.PageAuthenticationMiddleware",
    "perudo_api.server.middleware.PageMessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "perudo_api.server.middleware.optional_trailing_slash",
]
ROOT_URLCONF = "perudo_api.urls"
WSGI_APPLICATION = "perudo_api.wsgi.application"
APPEND_SLASH = False
MAX_BODY_BYTES = 64 * 1024
MAX_MAIL_BYTES = 10 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 3 * MAX_MAIL_BYTES  # For a provider's webhook, whose encoding enlarges an email.
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
UNFOLD = dashboard.UNFOLD
LOGIN_REDIRECT_URL = SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = "/admin/"
SESSION_COOKIE_AGE = 12 * 3600
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BASE_URL.startswith("https://")
CSRF_TRUSTED_ORIGINS = ["/".join(BASE_URL.split("/")[:3])] if BASE_URL else []
CORS_ALLOWED_ORIGINS = [origin.rstrip("/") for origin in environment.words("PERUDO_CORS_ORIGINS") if origin != "*"]
CORS_ALLOW_ALL_ORIGINS = "*" in environment.words("PERUDO_CORS_ORIGINS")
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "if-none-match",
    "last-event-id",
    "prefer",
    "x-request-id",
]
CORS_EXPOSE_HEADERS = ["etag", "location", "preference-applied", "retry-after", "x-request-id"]
LIVE_VERSIONS = {
    "game:": "games.api.progress.versions",
    "tournament:": "games.tournaments.reading.versions",
    "token:": "accounts.tokens.versions",
}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Served from the installed packages, so there is no collectstatic step.

DATABASES = {"default": environment.database(_folder)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
# Unlike an app's locale folder, this takes precedence where Django or Unfold translates the same sentence.
LOCALE_PATHS = [Path(__file__).parent.parent / "locale"]

WEBHOOK_PRIVATE_HOSTS = environment.words("PERUDO_WEBHOOK_PRIVATE_HOSTS")
FCM_CREDENTIALS = environment.text("PERUDO_FCM_CREDENTIALS")
FCM_URL = environment.url("PERUDO_FCM_URL", "https", "http") or "https://fcm.googleapis.com"
# Each is called once with every finished game. The keys are stored in `PendingResult` rows, so they must not change.
RESULT_CONSUMERS = {
    "ratings": "games.players.ratings.count_game",
    "tournaments": "games.tournaments.locking.count_game",
    "cheating": "games.moderation.cheating.count_game",
    "pace": "games.lobby.estimates.count_game",
}
OUTBOX_COMPOSERS = {
    **dict.fromkeys(["verify", "reset", "signin", "delete", "address", "moved"], "accounts.links.compose_email"),
    **dict.fromkeys(["turn", "bid", "nudge", "timed_out", "out", "game_over"], "games.mail.compose.turns.compose"),
    "invitation": "games.mail.compose.invitations.compose",
    **dict.fromkeys(["declined", "cancelled", "started", "removed", "table_full"], "games.mail.compose.lobby.compose"),
    "new_host": "games.mail.compose.lobby.compose",
    "ending": "games.mail.compose.end_date.compose",
    "group_invitation": "games.mail.compose.groups.compose_invitation",
    **dict.fromkeys(["tournament", "club"], "games.mail.compose.groups.compose"),
    "chat": "games.mail.compose.new_chat.compose",
    "pause": "games.mail.compose.pauses.compose",
    "add_address": "games.mail.compose.extra_addresses.compose",
    "restored": "games.mail.compose.turns.compose_restored",
    "notice": "games.mail.compose.moderation.compose",
    "site": "games.mail.compose.site.compose_notice",
    "site_invitation": "games.mail.compose.site.compose_invitation",
    "access": "accounts.access_notices.compose_email",
    "mail_stopped": "games.mail.stopped.compose",
    "answer": "games.mail.compose.answers.compose",
}
OUTBOX_BADGE = "games.mail.compose.alerts.badge"
OUTBOX_ON_MAIL_STOPPED = "games.mail.stopped.notify"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend", "games.moderation.names.FormerNameBackend"]
PASSWORD_HASHERS = ["accounts.passwords.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["accounts.api.throttling.WriteThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["perudo_api.common.api.codecs.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["perudo_api.common.api.codecs.JSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "perudo_api.common.api.codecs.AlwaysJSON",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "perudo_api.common.api.schema.Schema",
    "EXCEPTION_HANDLER": "accounts.api.errors.handle",
    "UNAUTHENTICATED_USER": None,
}
# The sections of the API's docs. A route is in the first section that lists any segment of its path.
API_TAGS = {
    "site": ["site"],
    "clubs": ["clubs"],
    "tournaments": ["tournaments", "tournament-plan"],
    "players": ["users", "leaderboard", "blocks"],
    "notifications": ["inbox", "preferences", "notifications", "endpoints", "push"],
    "live": ["tickets", "stream", "chat"],
    "history": ["events", "record", "review"],
    "moves": ["moves", "orders"],
    "clocks": ["clock", "pause", "extend", "substitute", "vacation"],
    "finding": ["lobby", "matchmaking", "rematch"],
    "invitations": ["invitations"],
    "moderation": ["reports", "sanctions", "standing"],
    "accounts": ["accounts", "tokens", "me", "email", "password", "oauth"],
    "games": ["games", "rules"],
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Perudo",
    "VERSION": version("perudo-server"),
    "DESCRIPTION": (
        "Perudo (Liar's Dice), played slowly. Answers grow: ignore any field, event type or error code that you do "
        "not know. An unknown field in a request is an error. Every error is an RFC 9457 problem with a stable `code`."
    ),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_PATCH": False,
    "DEFAULT_GENERATOR_CLASS": "perudo_api.common.api.schema_growth.OpenSchemaGenerator",
    "POSTPROCESSING_HOOKS": ["perudo_api.common.api.schema.describe_defaults"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None, "defaultModelsExpandDepth": 0},
}

CELERY_BROKER_URL = environment.broker_url(_folder)
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_keepalive": True,
    "socket_connect_timeout": 5,
    "socket_timeout": 10,
    "ack_emulation": False,  # It costs two round trips for each task, to redeliver a lost one an hour later.
}
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# This cancels only tasks that are acknowledged late, and we have none. Without it, each loss logs a long warning.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_TASK_TIME_LIMIT = 300
CELERY_DB_REUSE_MAX = 1000  # Without it, Celery opens a new database connection for every task.
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"celery": {}, "outbox": {"routing_key": "outbox"}}
CELERY_TASK_ROUTES = {"outbox.*": {"queue": "outbox"}}
CELERY_BEAT_SCHEDULER = "perudo_api.common.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    # These tasks expire, or they would pile up while the workers are down.
    "sweep": {"task": "games.sweep", "schedule": 1, "options": {"expires": 3}},
    "poll-outbox": {"task": "outbox.poll", "schedule": 2, "options": {"expires": 4}},
    "chores": {"task": "games.chores", "schedule": 5, "options": {"expires": 5}},
    "forget-old": {"task": "games.forget_old", "schedule": 60, "options": {"expires": 60}},
    "count-activity": {"task": "games.count_activity", "schedule": 300, "options": {"expires": 300}},
    "forget-keys": {"task": "accounts.forget_keys", "schedule": 600, "options": {"expires": 600}},
}

_log_level = environment.choice("PERUDO_LOG_LEVEL", "warning", "debug", "info", "error").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {
            "class": "perudo_api.common.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
        "json": {"class": "perudo_api.common.logs.JSONFormatter"},
    },
    "filters": {
        "database": {"()": "perudo_api.common.log_filters.DatabaseFailures"},
        "broker": {"()": "perudo_api.common.log_filters.BrokerFailures"},
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": environment.choice("PERUDO_LOG_FORMAT", "text", "json"),
        }
    },
    "root": {"handlers": ["stderr"], "level": _log_level},
    "loggers": {
        "django": {"level": "ERROR"},  # Do not log 4xx responses.
        **{name: {"filters": ["database"]} for name in ("django.request", "celery.app.trace")},
        "celery.worker.consumer.consumer": {"filters": ["broker"]},
        "celery": {"level": "WARNING" if _log_level == "INFO" else _log_level},  # INFO logs three lines per tick.
        # Below these levels, these libraries log whole emails and the URLs of endpoints.
        "mail.log": {"level": "ERROR"},
        **{name: {"level": "WARNING"} for name in ("urllib3", "httpx", "httpcore", "botocore")},
    },
}
