import gzip
import mailbox
from email.message import EmailMessage

import pytest


def message(subject, body, **options):
    mail = EmailMessage()
    mail["From"] = "Zoë <zoe@example.org>"
    mail["Subject"] = subject
    mail["Date"] = "Mon, 05 Feb 2024 10:00:00 +0100"
    mail.set_content(body, **options)
    return mail


def test_a_message_gives_one_form_of_its_body_and_names_its_attachments(read):
    mail = message("Café", "Crème", charset="latin-1", cte="base64")
    mail.add_alternative("<p>Crème again", subtype="html")
    mail.add_attachment("Minutes", filename="minutes.txt")
    mail.add_attachment(message("Earlier", "Forwarded"))
    [found] = read("a.eml", bytes(mail))
    assert (found.id, found.title, found.text) == ("a.eml", "Café", "Crème\n\nForwarded")
    assert found.fields == {
        "from": "Zoë <zoe@example.org>",
        "date": "2024-02-05T10:00:00+01:00",
        "attachments": ["minutes.txt"],
    }


def test_html_mail_loses_its_markup(read):
    mail = message("Hi", "<style>p {}</style><p>One<p>Two", subtype="html")
    assert read("a.eml", bytes(mail))[0].text == "One\nTwo"


@pytest.mark.parametrize("declared", ["", "; charset=utf-8", "; charset=nonsense"])
def test_careless_headers_lose_nothing(read, declared):
    mail = f"From: <<@\nDate: soon\nSubject: Hi\nContent-Type: text/plain{declared}\n\nCafé"
    [found] = read("a.eml", mail.encode("cp1252"))
    assert (found.text, found.fields["date"]) == ("Café", "soon")


@pytest.mark.parametrize("name", ["a.mbox", "a.mbox.gz", "Inbox"])
def test_a_mailbox_gives_each_message(read, tmp_path, name):
    box = mailbox.mbox(tmp_path / "made")
    first = message("One", "Hi\n\nFrom here on")
    first["Message-ID"] = "<1@example.org>"
    box.add(first)
    box.add(message("Two", "Ho"))
    box.close()
    data = (tmp_path / "made").read_bytes() + b"From my side\nNote: unescaped\n"
    one, two = read(name, gzip.compress(data) if name.endswith(".gz") else data)
    assert (one.id, one.text) == ("1@example.org", "Hi\n\nFrom here on")
    assert two.text == "Ho\n\nFrom my side\nNote: unescaped"


def test_an_encrypted_message_is_named_and_the_rest_is_read(attempt):
    box = "From a\nSubject: One\n\nHi\n\nFrom b\nContent-Type: multipart/encrypted\n\nxx\n"
    [found], [problem] = attempt("a.mbox", box)
    assert (found.title, problem.line) == ("One", 6)
    assert "encrypted" in problem.reason


def test_text_with_no_headers_is_not_mail(refusal):
    assert "not a mail message" in refusal("a.eml", "Just some words")
