"""Mocks of the mail providers that the docs name. The payloads have the shapes that Anymail's source and tests have."""

import base64
import hmac
import json
from dataclasses import dataclass, field
from email.utils import parseaddr
from urllib.parse import parse_qsl

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import MULTIPART_CONTENT

from tests.perudo_api.outbox.push.mocks import Answer, Receiver

SECRET = "mail:a secret of some length"
KEY = "k+e/y=="


def call(path, body, secret=SECRET, content_type="application/json"):
    headers = {"Authorization": "Basic " + base64.b64encode(secret.encode()).decode()}
    return Client().post(f"/anymail/{path}/", body, content_type, headers=headers).status_code


def answer(status, body):
    return Answer(status, {"Content-Type": "application/json"}, json.dumps(body).encode())


@dataclass
class Sent:
    key: str
    to: str
    reply_to: str
    headers: dict
    text: str


@dataclass
class Inbound:
    """`attachments` are pairs of a type and bytes."""

    recipient: str
    text: str
    sender: str = "dee@example.org"
    headers: list = field(default_factory=list)
    attachments: list = field(default_factory=list)
    null_sender: bool = False


class Provider(Receiver):
    """It accepts each mail, under the ids 1, 2 and so on, unless it has other `answers` or a `refusal` for all."""

    refusal = None

    def __init__(self):
        super().__init__()
        self.sent = []

    def respond(self, request):
        if self.answers or self.refusal:
            return self.refusal or self.answers.pop(0)
        return self.accept(self.read(request))

    def keep(self, mail):
        self.sent.append(mail)
        return len(self.sent)


class Postmark(Provider):
    name, options = "postmark", f"server_token={KEY}"
    unverified_sender = answer(422, {"ErrorCode": 400, "Message": "The sender perudo@x.org is not confirmed."})

    def read(self, request):
        body = request.json()
        headers = {header["Name"].lower(): header["Value"] for header in body["Headers"]}
        key = request.headers["x-postmark-server-token"]
        return Sent(key, body["To"], parseaddr(body.get("ReplyTo"))[1], headers, body["TextBody"])

    def accept(self, mail):
        return answer(200, {"To": mail.to, "MessageID": f"m{self.keep(mail)}", "ErrorCode": 0, "Message": "OK"})

    def fields(self, mail):
        headers = [("Return-Path", "<>" if mail.null_sender else f"<{mail.sender}>"), *mail.headers]
        return {
            "FromFull": {"Email": mail.sender, "Name": "Ди, D."},
            "ToFull": [{"Email": value, "Name": ""} for name, value in headers if name == "To"],
            "OriginalRecipient": mail.recipient,
            "Subject": "Re: Perudo",
            "MessageID": "r1",
            "TextBody": mail.text,
            "HtmlBody": "",
            "Headers": [{"Name": name, "Value": value} for name, value in headers if name != "To"],
            "Attachments": [
                {"Name": "a", "ContentType": kind, "Content": base64.b64encode(content).decode()}
                for kind, content in mail.attachments
            ],
        }

    def receive(self, mail):
        return call("postmark/inbound", self.fields(mail))

    def receive_raw(self, recipient, raw):
        return call("postmark/inbound", {"OriginalRecipient": recipient, "RawEmail": raw})

    def report(self, kind, reply=""):
        event = {
            "delivered": {"RecordType": "Delivery"},
            "delayed": {"RecordType": "Bounce", "Type": "Transient"},
            "soft": {"RecordType": "Bounce", "Type": "SoftBounce", "Description": "ex: unknown user"},
            "hard": {"RecordType": "Bounce", "Type": "HardBounce", "Description": "ex: unknown user"},
            "complaint": {"RecordType": "SpamComplaint", "Type": "SpamComplaint"},
        }[kind]
        return call("postmark/tracking", {"MessageID": f"m{len(self.sent)}", "Details": reply} | event)


class Mailgun(Provider):
    name, options = "mailgun", f"api_key={KEY}&webhook_signing_key={KEY}"
    unverified_sender = answer(403, {"message": "The sender perudo@x.org is not confirmed."})
    signed = {"timestamp": "1", "token": "t", "signature": hmac.new(KEY.encode(), b"1t", "sha256").hexdigest()}

    def read(self, request):
        body = dict(parse_qsl(request.body.decode()))
        headers = {name[2:].lower(): value for name, value in body.items() if name.startswith("h:")}
        key = base64.b64decode(request.headers["authorization"].split()[1]).decode().removeprefix("api:")
        return Sent(key, body["to"], parseaddr(headers.get("reply-to"))[1], headers, body["text"])

    def accept(self, mail):
        return answer(200, {"id": f"<{self.keep(mail)}@mailgun.test>", "message": "Queued. Thank you."})

    def receive(self, mail):
        form = self.signed | {
            "sender": "" if mail.null_sender else mail.sender,
            "recipient": mail.recipient,
            "message-headers": json.dumps([("From", f'"Ди, D." <{mail.sender}>'), *mail.headers]),
            "body-plain": mail.text,
            "attachment-count": len(mail.attachments),
        }
        for number, (kind, content) in enumerate(mail.attachments, 1):
            form[f"attachment-{number}"] = SimpleUploadedFile("a", content, kind)
        return call("mailgun/inbound", form, content_type=MULTIPART_CONTENT)

    def receive_raw(self, recipient, raw):
        return call(
            "mailgun/inbound_mime",
            self.signed | {"recipient": recipient, "body-mime": raw},
            content_type=MULTIPART_CONTENT,
        )

    def report(self, kind, reply=""):
        event = {
            "delivered": {"event": "delivered"},
            "delayed": {"event": "failed", "severity": "temporary", "reason": "generic"},
            "soft": {"event": "failed", "severity": "permanent", "reason": "old"},
            "hard": {"event": "failed", "severity": "permanent", "reason": "bounce"},
            "complaint": {"event": "complained"},
        }[kind]
        event["message"] = {"headers": {"message-id": f"{len(self.sent)}@mailgun.test"}}
        event["delivery-status"] = {"message": reply, "description": ""}
        return call("mailgun/tracking", {"signature": self.signed, "event-data": event})


def _mailjet_error(message):
    return answer(400, {"Messages": [{"Status": "error", "Errors": [{"StatusCode": 400, "ErrorMessage": message}]}]})


class Mailjet(Provider):
    name, options = "mailjet", f"api_key=public&secret_key={KEY}"
    unverified_sender = _mailjet_error("The sender perudo@x.org is not confirmed.")

    def read(self, request):
        body = request.json()
        mail = body["Globals"] | body["Messages"][0]
        headers = {name.lower(): value for name, value in mail["Headers"].items()}
        key = base64.b64decode(request.headers["authorization"].split()[1]).decode().removeprefix("public:")
        return Sent(key, mail["To"][0]["Email"], mail.get("ReplyTo", {}).get("Email"), headers, mail["TextPart"])

    def accept(self, mail):
        if "message-id" in mail.headers:
            return _mailjet_error("This header cannot be customized.")
        recipient = {"Email": mail.to, "MessageID": self.keep(mail)}
        return answer(200, {"Messages": [{"Status": "success", "To": [recipient]}]})

    def receive(self, mail):
        headers = {"From": [f'"Ди, D." <{mail.sender}>']}
        for name, value in mail.headers:
            headers.setdefault(name, []).append(value)
        body = {"Sender": "" if mail.null_sender else mail.sender, "Recipient": mail.recipient, "Headers": headers}
        body |= {"Text-part": mail.text, "Parts": [{"Headers": {}, "ContentRef": "Text-part"}]}
        for number, (kind, content) in enumerate(mail.attachments, 1):
            body["Parts"] += [{"Headers": {"Content-Type": f"{kind};\r\n name=a"}, "ContentRef": f"Attachment{number}"}]
            body[f"Attachment{number}"] = base64.b64encode(content).decode()
        return call("mailjet/inbound", body)

    def report(self, kind, reply=""):
        event = {
            "delivered": {"event": "sent"},
            "delayed": {"event": "bounce", "hard_bounce": False, "error": "greylisted"},
            "soft": {"event": "bounce", "hard_bounce": False, "error": "quota exceeded"},
            "hard": {"event": "bounce", "hard_bounce": True, "error": "user unknown"},
            "complaint": {"event": "spam"},
        }[kind]
        return call("mailjet/tracking", [{"time": 1, "MessageID": len(self.sent), "comment": reply} | event])
