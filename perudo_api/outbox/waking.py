"""Starting the outbox's senders when notifications have been stored.

A sender goes on until its lane is empty. A task that is lost delays a notification only until beat starts a sender.
"""

from perudo_api.common.throttled_tasks import ThrottledTask

PAUSE_SECONDS = 0.2
MOST_WAITING = 4  # A task for each of the lane's threads, so that a slow recipient cannot hold up the rest of a burst.


class Waker(ThrottledTask):
    def __init__(self, lane: str) -> None:
        super().__init__("outbox.deliver", lane, pause_seconds=PAUSE_SECONDS, most_waiting=MOST_WAITING)
