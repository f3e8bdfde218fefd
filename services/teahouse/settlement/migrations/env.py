"""Alembic runs this file to migrate the service's database."""

from teahouse.platform.sql.database import run_migrations

run_migrations()
