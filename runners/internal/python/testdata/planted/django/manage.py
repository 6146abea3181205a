"""Has settings of its own, whatever the environment names."""

import sys

from django.conf import settings
from django.core.management import execute_from_command_line

settings.configure(SECRET_KEY="planted", DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}})
execute_from_command_line(sys.argv)
