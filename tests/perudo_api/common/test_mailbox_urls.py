import pytest

from perudo_api.common.mailbox.servers import MailboxError, Server, parse_imap_url, parse_smtp_url


@pytest.mark.parametrize(
    ("url", "port", "security"),
    [
        ("imaps://a:b@mail.test", 993, "tls"),
        (" IMAPS://a:b@Mail.Test/ ", 993, "tls"),
        ("imap://a:b@mail.test:993", 993, "tls"),
        ("imaps://a:b@mail.test:143", 143, "starttls"),
        ("imap+tls://a:b@mail.test", 143, "starttls"),
        ("imap://a:b@mail.test", 143, "starttls"),
    ],
)
def test_a_password_never_leaves_this_machine_without_tls(url, port, security):
    assert parse_imap_url(url) == Server("mail.test", port, security, "a", "b")


def test_the_parts_of_an_imap_url():
    server = parse_imap_url("imap://club@mail.test:p%2Fw@127.0.0.1:1143/Games/Dice%20club")
    assert server == Server("127.0.0.1", 1143, "none", "club@mail.test", "p/w", "Games/Dice club")
    assert "p/w" not in repr(server)
    borrowed = parse_imap_url("imaps://mail.test", parse_smtp_url("smtps://a:b@mail.test"))
    assert (borrowed.user, borrowed.password) == ("a", "b")


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("mail.test", "begins with imaps://"),
        ("pop3://a:hunter2@mail.test", "begins with imaps://"),
        ("imaps://a:hunter2@", "must name a host"),
        ("imaps://a:hunter2/x@mail.test", "Percent-encode"),
        ("imaps://a:b@hunter2#x@mail.test", "Percent-encode"),
        ("imaps://a@mail.test", "no password"),
    ],
)
def test_a_bad_url_is_explained_and_not_repeated(url, said):
    with pytest.raises(MailboxError, match=said) as raised:
        parse_imap_url(url)
    assert "hunter2" not in str(raised.value)
