"""The forms of the dashboard's actions. None is a ModelForm."""

from datetime import UTC, date, datetime, time
from typing import Any
from uuid import UUID

from django import forms
from unfold import widgets

from games.models import Sanction
from games.models.moderation import MAX_TEXT_LENGTH
from games.moderation.reports import DISMISS

_PLAYER_SANCTIONS = [choice for choice in Sanction.Kind.choices if not choice[0].startswith("hide")]


class Until(forms.DateField):
    def __init__(self, **options: Any) -> None:
        super().__init__(widget=widgets.UnfoldAdminTextInputWidget({"type": "date"}), **options)

    def clean(self, value: Any) -> datetime | None:
        day: date | None = super().clean(value)
        if day and day.year > 2200:
            raise forms.ValidationError("That is too far off. For good, use a ban.")
        return datetime.combine(day, time.min, UTC) if day else None


class ReasonForm(forms.Form):
    reason = forms.CharField(
        max_length=MAX_TEXT_LENGTH,
        widget=widgets.UnfoldAdminTextareaWidget({"rows": 3}),
        help_text="It goes into the audit log for good, and to any player who is told. Leave out names.",
    )
    field_order = ["kind", "outcome", "player_id", "hours", "until", "reason"]

    def __init__(self, row: Any, data: Any = None) -> None:
        super().__init__(data)
        self.row = row


class SanctionForm(ReasonForm):
    kind = forms.ChoiceField(choices=_PLAYER_SANCTIONS, widget=widgets.UnfoldAdminSelectWidget)
    until = Until(required=False, help_text="For a mute or a suspension. It ends as that day begins, in UTC.")


class ResolutionForm(ReasonForm):
    outcome = forms.ChoiceField(
        choices=[(DISMISS, "Dismiss"), (Sanction.Kind.HIDE_MESSAGE, "Hide the reported messages"), *_PLAYER_SANCTIONS],
        widget=widgets.UnfoldAdminSelectWidget,
    )
    until = SanctionForm.base_fields["until"]


class PauseForm(ReasonForm):
    until = Until(help_text="Within 30 days. It ends as that day begins, in UTC.")


class ExtensionForm(ReasonForm):
    hours = forms.IntegerField(min_value=1, max_value=720, initial=24, widget=widgets.UnfoldAdminIntegerFieldWidget)


class RemovalForm(ReasonForm):
    def __init__(self, row: Any, data: Any = None) -> None:
        super().__init__(row, data)
        seats = row.seats.filter(out="", user__isnull=False).order_by("number")
        self.fields["player_id"] = forms.TypedChoiceField(
            label="Player",
            choices=seats.values_list("user", "user__username"),
            coerce=UUID,
            widget=widgets.UnfoldAdminSelectWidget,
        )
        self.order_fields(self.field_order)
