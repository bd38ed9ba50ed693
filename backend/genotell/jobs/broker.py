"""Celery, on Redis or on a SQLite file."""

import time
from pathlib import Path
from typing import Any

from celery import Celery
from kombu.transport import sqlalchemy
from sqlalchemy import URL

from genotell.analyses.declaration import QUEUES
from genotell.settings import Settings

TASK = "genotell.shard"
_POLL_SECONDS = 0.1


class _Channel(sqlalchemy.Channel):
    def close(self) -> None:
        # Kombu leaves its session to the garbage collector, and the pool can run dry before that.
        super().close()  # type: ignore[no-untyped-call]
        if self._session is not None:
            self._session.close()


class EmbeddedTransport(sqlalchemy.Transport):
    """Kombu's SQL transport, polling often enough that a task starts at once."""

    Channel = _Channel

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        # One look a call: only between calls does the worker acknowledge a task and take another.
        try:
            super().drain_events(connection, 0)  # type: ignore[no-untyped-call]
        except TimeoutError:
            time.sleep(_POLL_SECONDS)
            raise


def _embedded_file(settings: Settings) -> Path:
    return settings.home / "broker.db"


def make_celery(settings: Settings) -> Celery:
    """The same configuration for whoever sends and whoever works."""
    app = Celery("genotell", set_as_current=False)
    app.conf.update(
        task_acks_late=True,
        task_ignore_result=True,
        task_publish_retry=False,  # the reconciler sends again
        worker_prefetch_multiplier=1,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
    )
    if settings.broker_url:
        # Remote control stays on: without it, a busy worker goes deaf when Redis restarts.
        app.conf.broker_url = settings.broker_url
        app.conf.broker_transport_options = {"visibility_timeout": 12 * 3600}
    else:
        # Not "sqla+sqlite": that prefix would win over the transport below.
        app.conf.broker_url = str(URL.create("sqlite", database=str(_embedded_file(settings))))
        app.conf.broker_transport = f"{__name__}:EmbeddedTransport"
        app.conf.broker_transport_options = {"connect_args": {"timeout": 30}}
        app.conf.worker_enable_remote_control = False
    return app


class Broker:
    """The sending side."""

    def __init__(self, settings: Settings) -> None:
        self._celery = make_celery(settings)
        if not settings.broker_url:
            # Consumed messages are never deleted, and workers would race to create the tables.
            _embedded_file(settings).unlink(missing_ok=True)
            for queue in QUEUES:
                self.backlog(queue)

    def send(self, queue: str) -> None:
        """Tell a worker that a shard waits."""
        with self._celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            self._celery.send_task(TASK, queue=queue, connection=connection)

    def backlog(self, queue: str) -> int:
        """The messages that no worker has taken."""
        with self._celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            return connection.default_channel.queue_declare(queue).message_count
