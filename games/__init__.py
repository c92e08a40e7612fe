"""Games of Perudo: the rules, the models, and a package for each feature."""

import perudo_api  # noqa: F401 (it installs the import hook for the names of earlier releases)
