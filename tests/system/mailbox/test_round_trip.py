"""Signing in to a real provider, and proving that an account works."""

from dataclasses import replace

import pytest

from perudo_api.common.mailbox.connecting import check_mailbox
from perudo_api.common.mailbox.round_trip import prove_round_trip
from perudo_api.common.mailbox.servers import MailboxError, parse_imap_url, parse_smtp_url
from tests.support.provider import JUNK, Provider
from tests.support.system import free_port

OWNERS = b"From: aunt@example.org\r\nSubject: Sunday\r\n\r\nCome at five.\r\n"


def servers(account, imap="imaps", smtp="smtp+tls"):
    return parse_imap_url(account.url(imap)), parse_smtp_url(account.url(smtp))


@pytest.mark.parametrize("schemes", [("imaps", "smtp+tls"), ("imap+tls", "smtps")])
def test_a_round_trip_finds_plus_addresses_and_removes_only_its_own_mail(club, schemes):
    club.put(OWNERS)
    club.put(OWNERS, flags=["\\Deleted"])
    trip = prove_round_trip(*servers(club, *schemes), club.address)
    assert (trip.plus_addresses, trip.in_junk) == (True, False)
    assert club.contents() == [(OWNERS, set()), (OWNERS, {"\\Deleted"})]


def test_a_provider_without_plus_addresses_is_recognised_and_the_bounce_is_removed(provider, monkeypatch):
    with Provider(plus=False) as plain:
        monkeypatch.setenv("SSL_CERT_FILE", plain.trust["SSL_CERT_FILE"])
        club = plain.mailbox("club")
        assert not prove_round_trip(*servers(club), club.address).plus_addresses
        assert "status=bounced" in plain.log()
        assert club.contents() == []


def test_each_failure_names_its_cause(club, provider, monkeypatch):
    imap, smtp = servers(club)
    assert check_mailbox(imap) == ["INBOX", JUNK]

    def failure(imap=imap, smtp=smtp, address=club.address):
        with pytest.raises(MailboxError) as raised:
            prove_round_trip(imap, smtp, address, wait=0.1)
        assert "hunter2" not in str(raised.value)
        return f"{raised.value.cause}: {raised.value}"

    assert failure(replace(imap, password="hunter2")).startswith(f"password: {imap} refuses the name or the password")
    assert failure(smtp=replace(smtp, password="hunter2")).startswith(f"password: {smtp} refuses the name")
    assert "cannot be reached: Connection refused" in failure(replace(imap, port=free_port()))
    assert failure(replace(imap, port=provider.imap_port)).startswith("tls: ")
    assert failure(smtp=replace(smtp, port=provider.port)).startswith("tls: ")
    assert "is not trusted: Hostname mismatch" in failure(replace(imap, host="localhost"))
    assert failure(replace(imap, folder="Nowhere")).startswith("folder: ")
    other = provider.mailbox("other")
    assert "not owned by user" in failure(address=other.address)
    assert failure(servers(other)[0]).startswith("lost: ")
    monkeypatch.delenv("SSL_CERT_FILE")
    for scheme in ("imaps", "imap+tls"):
        assert failure(servers(club, scheme)[0]).startswith("tls: The TLS certificate")
