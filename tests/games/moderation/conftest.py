import pytest
from django.test import Client

from tests.support.client import PASSWORD, new_player


def staff_member(name, **fields):
    """A player who also has a browser signed in to the dashboard."""
    member = new_player(name, password=PASSWORD, is_staff=True, **fields)
    member.browser = Client()
    member.browser.force_login(member.user)

    def act(path, **fields):
        """Submit an action's form. Return the response's status, or the form's errors."""
        member.browser.force_login(member.user)  # The test may have moved the clock past the session's expiry.
        response = member.browser.post(f"/admin/{path}/", {"reason": "Because"} | fields)
        assert "login" not in response.get("Location", "")
        return str(response.context["form"].errors) if response.status_code == 200 else response.status_code

    member.act = act
    return member


@pytest.fixture
def mod(clock):
    return staff_member("mod")


@pytest.fixture
def other_mod(clock):
    return staff_member("second")


@pytest.fixture
def boss(clock):
    return staff_member("boss", is_superuser=True)
