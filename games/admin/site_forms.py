"""The forms with which an administrator writes for the whole site, and invites people."""

from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from unfold import widgets

from games.admin.forms import Until
from games.site import invitations, notices, texts
from perudo_api.common.languages import LANGUAGES

LANGUAGE_NAMES = {"en": "English", "ru": "Russian"}


class Paragraphs(forms.CharField):
    def __init__(self, rows: int, **options: Any) -> None:
        super().__init__(widget=widgets.UnfoldAdminTextareaWidget({"rows": rows, "dir": "auto"}), **options)

    def to_python(self, value: Any) -> str:
        """A browser counts a line break as one character, but sends two."""
        return "\n".join(str(super().to_python(value)).splitlines())


class OneLine(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(widget=widgets.UnfoldAdminTextInputWidget({"dir": "auto"}), **options)

    def to_python(self, value: Any) -> str:
        return " ".join(str(super().to_python(value)).split())


def _count(label: str, most: int, initial: int) -> forms.IntegerField:
    widget = widgets.UnfoldAdminIntegerFieldWidget
    return forms.IntegerField(label=label, min_value=1, max_value=most, initial=initial, widget=widget)


class PageForm(forms.Form):
    text = Paragraphs(
        18,
        max_length=texts.MAX_PAGE_LENGTH,
        required=False,
        help_text="Plain text. Start a line with “# ” for a heading, and leave a blank line between paragraphs. Web "
        "and mail addresses become links. To remove the page in this language, save it empty.",
    )


class InEachLanguage(forms.Form):
    def written(self, field: str) -> dict[str, str]:
        return {language: self.cleaned_data.get(f"{field}_{language}", "") for language in LANGUAGES}


class BannerForm(InEachLanguage):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for language in LANGUAGES:
            label = f"In {LANGUAGE_NAMES[language]}"
            self.fields[f"text_{language}"] = OneLine(label=label, max_length=texts.MAX_BANNER_LENGTH, required=False)
        help_text = "It goes when this day begins, in UTC. With no date, it stays."
        self.fields["until"] = Until(label="Take it down on", required=False, help_text=help_text)

    def clean_until(self) -> datetime | None:
        until: datetime | None = self.cleaned_data["until"]
        if until and until <= timezone.now() and any(self.written("text").values()):
            raise forms.ValidationError("Choose a day that has not begun yet, or no day.")
        return until


class NoticeForm(InEachLanguage):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for language in LANGUAGES:
            name = LANGUAGE_NAMES[language]
            subject = OneLine(label=f"Subject in {name}", max_length=notices.MAX_SUBJECT_LENGTH, required=False)
            text = Paragraphs(4, label=f"Text in {name}", max_length=notices.MAX_TEXT_LENGTH, required=False)
            self.fields |= {f"subject_{language}": subject, f"text_{language}": text}
        self.fields["confirmed"] = forms.BooleanField(
            label="I have checked it. It cannot be changed or taken back.", widget=widgets.UnfoldBooleanWidget
        )

    def clean(self) -> None:
        if self.errors:
            return
        subjects, bodies = self.written("subject"), self.written("text")
        if not any([*subjects.values(), *bodies.values()]):
            raise forms.ValidationError("Write a subject and a text, in one language or more.")
        for language in LANGUAGES:
            if bool(subjects[language]) != bool(bodies[language]):
                missing = "text" if subjects[language] else "subject"
                self.add_error(
                    f"{missing}_{language}", "A notice needs both a subject and a text in each language used."
                )


class AddressesForm(forms.Form):
    text = Paragraphs(
        5,
        label="Addresses",
        max_length=30_000,
        help_text="Paste a list in any form, such as a column of a spreadsheet or the To line of a mail.",
    )
    language = forms.ChoiceField(
        label="Language of the mail", choices=list(LANGUAGE_NAMES.items()), widget=widgets.UnfoldAdminSelectWidget
    )


class LinkForm(forms.Form):
    label = OneLine(max_length=60, required=False, help_text="Only administrators see it.")
    max_uses = _count("How many people can use it", invitations.MAX_USES, 20)
    days = _count("How many days it lasts", invitations.MAX_DAYS, invitations.DEFAULT_DAYS)
