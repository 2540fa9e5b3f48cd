"""The sending side of the queue. A message only says that there is work; the jobs table says which."""

import logging

from celery import Celery
from kombu.exceptions import OperationalError

TASK = "lectern.work"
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
    return celery


def wake_workers(celery: Celery, count: int) -> None:
    """A message that cannot be sent loses nothing: the next sweep sends another."""
    try:
        with celery.connection_for_write(connect_timeout=2) as connection:
            connection.ensure_connection(max_retries=0)
            for _ in range(count):
                celery.send_task(TASK, connection=connection)
    except OperationalError as error:
        log.warning("The queue cannot be reached: %s", error)
