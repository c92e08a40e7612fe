import unicodedata

from django.contrib.auth.hashers import Argon2PasswordHasher

MAX_PASSWORD_LENGTH = 1024


class Argon2Hasher(Argon2PasswordHasher):
    """Argon2id with 19 MiB. Django's 100 MiB would let eight sign-ins at once take most of a gigabyte.

    Keyboards encode an accented letter in two ways, so a password is normalised first.
    """

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        return super().encode(unicodedata.normalize("NFKC", password), salt)

    def verify(self, password: str, encoded: str) -> bool:
        return super().verify(unicodedata.normalize("NFKC", password), encoded)
