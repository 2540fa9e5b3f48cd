"""The sending side of the queue. A message only says that there is work; the jobs table says which."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery
from kombu import Connection
from kombu.exceptions import OperationalError

TASK = "lectern.work"
TIMEOUT_SECONDS = 3  # a page can wait this long, and a worker's wait for a message is answered every second
REDIS_SCHEMES = ("redis", "rediss", "redis+socket", "sentinel")
REDIS_OPTIONS = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
log = logging.getLogger(__name__)


def celery_app(broker_url: str) -> Celery:
    celery = Celery("lectern", broker=broker_url, set_as_current=False)
    celery.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        task_default_queue="lectern",
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=1,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )
    if broker_url.partition("://")[0] in REDIS_SCHEMES:  # the embedded queue refuses options that it does not know
        celery.conf.broker_transport_options = dict(REDIS_OPTIONS)
    return celery


@contextmanager
def reach_queue(celery: Celery) -> Iterator[Connection]:
    """Tries once, and raises kombu's OperationalError."""
    with celery.connection_for_write(connect_timeout=TIMEOUT_SECONDS) as connection:
        connection.ensure_connection(max_retries=0)
        yield connection


def wake_workers(celery: Celery, count: int) -> None:
    """A message that cannot be sent loses nothing: the next sweep sends another."""
    try:
        with reach_queue(celery) as connection:
            for _ in range(count):
                celery.send_task(TASK, connection=connection)
    except OperationalError as error:
        log.warning("The queue cannot be reached: %s", error)
