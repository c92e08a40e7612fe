"""The statements that sending takes. Each count includes BEGIN and COMMIT."""

import pytest

from perudo_api.outbox.delivery import deliver
from perudo_api.outbox.enqueue import LANES
from perudo_api.outbox.models import Lane, LaneOutage
from tests.support.match import rigged

FOR_A_MAIL = 16
FOR_A_TASK = 8  # It looks for work first, and ends with a claim that finds none.


@pytest.mark.parametrize("mails", [1, 3])
def test_turn_mails(clock, dee, ann, mailoutbox, django_assert_num_queries, mails):
    rigged(dee, ann)
    clock.run()
    for _ in range(mails):
        rigged(dee, ann)
    mailoutbox.clear()
    with django_assert_num_queries(FOR_A_TASK + mails * FOR_A_MAIL):
        deliver("mail")
    assert len(mailoutbox) == mails


@pytest.mark.parametrize("lane", LANES)
def test_an_idle_lane_records_its_heartbeat_in_one_statement(clock, django_assert_num_queries, lane):
    deliver(lane)
    clock.skip(2, down=["outbox"])
    with django_assert_num_queries(1):
        deliver(lane)
    assert (Lane.objects.get(name=lane).working_at, LaneOutage.objects.count()) == (clock.now, 0)
    clock.skip(6, down=["outbox"])
    deliver(lane)
    assert (LaneOutage.objects.get().ended_at, Lane.objects.get(name=lane).working_at) == (clock.now, clock.now)
