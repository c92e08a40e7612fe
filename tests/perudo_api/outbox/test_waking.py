import threading
from queue import Queue
from types import SimpleNamespace

from perudo_api.common import throttled_tasks
from perudo_api.outbox import queues, waking


def test_the_first_task_goes_at_once_and_a_burst_gets_one_for_each_thread(monkeypatch):
    sent, pause_ends = Queue(), threading.Event()
    # Other tests' wakers share these functions.
    monkeypatch.setattr(throttled_tasks, "send_task", lambda task, args: args == ("test",) and sent.put(task))
    monkeypatch.setattr(throttled_tasks, "time", SimpleNamespace(sleep=lambda _: pause_ends.wait(60)))
    waker = waking.Waker("test")
    waker.wake()
    assert sent.get(timeout=60) == "outbox.deliver"
    for _ in range(100):
        waker.wake()
    assert (sent.qsize(), waker._waiting.qsize()) == (0, queues.THREADS_PER_LANE)
    pause_ends.set()
    assert {sent.get(timeout=60) for _ in range(queues.THREADS_PER_LANE)} == {"outbox.deliver"}
