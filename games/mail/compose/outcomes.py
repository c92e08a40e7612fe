"""The words for each outcome of a reply. The keys are the codes of `games.mail.actions` and the API's error codes."""

from django.utils.translation import gettext_lazy as _

# Translators: The heading of an answer to a reply, for any outcome that has no heading of its own.
DEFAULT_HEADING = _("Nothing was played")
HEADINGS = {
    "help": _("How to play by mail"),
    "status": _("The game as it stands"),
    "accepted": _("You have a seat"),
    "declined": _("You have declined"),
    "already_played": _("That move was already played"),
    "orders": _("Your orders are noted"),
    "no_orders": _("You have no standing orders now"),
    "timezone": _("Your time zone is set"),
    # Translators: Name the language of the translation.
    "language": _("We will write in English"),
    "vacation": _("Your vacation has begun"),
    "vacation_off": _("Welcome back"),
    "every_bid_on": _("You will hear of every bid"),
    "every_bid_off": _("You will hear only of your own turns"),
    "unsubscribed": _("Mail is off"),
    "unknown_zone": _("Your time zone is unchanged"),
    "no_vacation_left": _("Your vacation is unchanged"),
    "game_full": _("There is no seat left"),
    "already_started": _("The game has started without you"),
    "not_found": _("The invitation is no longer open"),
    "not_seated": _("You have no seat in this game yet"),
    "played": _("Your move was played"),
    "resigned": _("You have resigned"),
    "left": _("You have left the game"),
    "unclear_invitation": _("We did not understand your answer"),
    "said": _("Your message is posted"),
    "not_said": _("Your message was not posted"),
    **dict.fromkeys(["games", "which_game", "no_such_number"], _("Your games")),
    **dict.fromkeys(["new_game", "new_game_repeated"], _("Your game is set up")),
    **dict.fromkeys(
        ["bad_new_game", "too_many_players", "bad_dice", "bad_pace", "bad_invitee", "unknown_player", "nobody_invited"],
        _("No game was made"),
    ),
    "invitation_needed": _("This site is by invitation only"),
    **dict.fromkeys(["no_invitations_left", "too_many_games", "no_rematch", "bad_end_date"], _("No game was made")),
    "rematch_offered": _("You have offered a rematch"),
    "rematch_joined": _("You have a seat in the rematch"),
    "started": _("The game has started"),
    "not_started": _("The game has not started"),
    "left_and_cancelled": _("You have left, and the game is cancelled"),
    "pause_agreed": _("The pause waits for the others"),
    "paused": _("The game is paused"),
    "resumed": _("The pause is over"),
    "pause_declined": _("There will be no pause"),
    "subscribed": _("Mail is on"),
    "name": _("Your name is changed"),
    **dict.fromkeys(["bad_name", "name_taken"], _("Your name is unchanged")),
    "quiet_hours": _("Your quiet hours are set"),
    "quiet_hours_off": _("You have no quiet hours now"),
    "digest": _("You will get a daily digest"),
    "digest_off": _("You will get a mail for each turn"),
    "bad_date": _("Your vacation is unchanged"),
    "address_asked": _("Please confirm from your other address"),
    "address_added": _("The address is added"),
    "address_removed": _("The address is removed"),
    "standings": _("How things stand"),
    "joined_tournament": _("You are in the tournament"),
    "joined_club": _("You are a member of the club"),
    "joined_site": _("You have an account"),
    "group_declined": _("You have declined"),
    "withdrawn": _("You have withdrawn from the tournament"),
    "left_club": _("You have left the club"),
    **dict.fromkeys(
        ["tournament_started", "tournament_full", "club_full", "club_closed", "turned_away", "in_too_many"],
        _("You could not join"),
    ),
    **dict.fromkeys(
        [
            *("no_group_command", "not_joined", "not_a_member", "not_in_tournament", "tournament_over"),
            *("which_standings", "which_tournament", "which_club", "owner_cannot_leave", "not_entered"),
        ],
        _("Nothing was changed"),
    ),
    "appealed": _("Your appeal is sent"),
    **dict.fromkeys(["bad_appeal", "already_appealed", "nothing_to_appeal"], _("No appeal was sent")),
    **dict.fromkeys(
        [
            *(
                "no_command",
                "not_alone",
                "not_confirmed",
                "no_question",
                "question_expired",
                "already_answered",
                "no_account",
            ),
            *("bad_time", "bad_quiet_hours", "bad_pause", "pause_changed", "pause_unchanged", "not_paused", "barred"),
            *("bad_address", "address_known", "address_not_yours", "address_declined", "address_not_confirmed"),
            *("too_many_addresses", "no_address_mails_left"),
        ],
        _("Nothing was changed"),
    ),
}
EXPLANATIONS = {
    "accepted": _(
        "You play as {name}. By our clock it is now {now}. "
        "If that is not your time, reply with your zone's main city, as in “timezone Berlin”."
    ),
    "declined": _("The seat is free for someone else, and we will not write about this game again."),
    "orders": _("They hold until this round ends. Any that matched the last bid has been played already."),
    "timezone": _("Where you are, it is now {now}."),
    "vacation": _(
        "Your clock stands still until {until}, in every slow game that allows it. Vacation days left this year: "
        "{days}."
    ),
    "vacation_off": _("Your clocks run again. Vacation days left this year: {days}."),
    "unsubscribed": _(
        "We will no longer write about games, except to answer you. Your games go on, and so do their clocks. "
        "To turn mail back on, reply “subscribe”."
    ),
    "unknown_zone": _(
        "We do not know that place. "
        "Name the main city of your zone, as in “timezone Berlin” or “timezone America/Chicago”."
    ),
    "no_vacation_left": _("You asked for more days than you have. Vacation days left this year: {days}."),
    "other_sender": _(
        "A reply to our mail came from an address other than this one. "
        "Replies count only from this address, so please send it again from here."
    ),
    "empty": _("We found no words of yours in your reply. Please write at the very top, above the quoted mail."),
    "unknown": _("We could not find a move in your reply. Please write it on a line of its own, at the top."),
    "several": _("Your reply asked for more than one thing, and we never guess. Please send one thing at a time."),
    "doubtful": _("We were not sure that you meant it, and we never guess. Please send the move alone."),
    "no_position": _("That mail did not show the position, so it cannot be answered with a move."),
    "stale_turn": _("The game moved on before your reply came, so it was an answer to an old position."),
    "not_your_turn": _("It is not your turn."),
    "not_playing": _("You have no dice left."),
    "game_not_active": _("The game is not taking moves now."),
    "bid_too_low": _("Your bid does not beat the last one."),
    "bid_too_high": _("You bid more dice than there are on the table. The quantity comes first, then the face."),
    "aces_cannot_open": _("A round cannot open with ones (aces). Please bid a face from 2 to 6."),
    "face_locked": _("In this Calzon round you must keep the face, and raise the quantity."),
    "no_bid_to_call": _("There is no bid to call yet. A round opens with a bid."),
    "calza_not_allowed": _("The rules of this game do not let you call Jonti now."),
    "palifico_not_allowed": _(
        "Calzon can be declared only with the opening bid of a player who has just fallen to one die."
    ),
    "rate_limited": _("You are in too many open games. Please finish one first."),
    "game_not_finished": _("A rematch comes after the end of a game."),
    "no_command": _("We found no command in your reply. Only a line that begins with “say” reaches the other players."),
    "unclear_invitation": _(
        "A program reads this address, and knows only a few words. Please reply with just “accept” or “decline”. "
        "To get no more mail from us, reply “unsubscribe”."
    ),
    "not_alone": _(
        "Your reply may hold a command, among other words. "
        "To resign, to start a game or to change a setting, please send the command and nothing else, not even a long "
        "signature."
    ),
    "not_confirmed": _("Very well, we have done nothing."),
    "no_question": _("A yes or a no counts only as a reply to the mail that asked, sent to its own reply address."),
    "question_expired": _("That question is more than {question_days} days old. Please send the command again."),
    "already_answered": _("You have answered that question already, and it counts only once."),
    "invitation_needed": _("This address has no account here. To get one, ask a member for an invitation."),
    "no_account": _("This address has no account yet. You get one when you start a game or accept an invitation."),
    "barred": _("A moderator has suspended or banned your account, so it cannot play."),
    "which_game": _("Nothing was played, because we could not tell which game you meant."),
    "no_such_number": _("Your reply gave a number that was not in our list, so that line did nothing."),
    "chat_posted": _("Your message is posted."),
    "chat_not_posted": _("Your message for the table was not posted."),
    "chat_too_long": _("Your message was not posted, because it has more than {max_chat} characters."),
    "chat_empty": _("Write your message after the word, as in “say well played”."),
    "chat_too_fast": _("Your message was not posted, because you have sent too many this minute."),
    "chat_muted": _("Your message was not posted, because a moderator has muted you."),
    "orders_stored": _("Your orders are noted."),
    "orders_not_stored": _("The orders that came with the move were not stored."),
    "new_game": _("The game starts by itself if everyone accepts. To see who has, reply “status”."),
    "new_game_repeated": _("You asked for the same game a moment ago, so we did not make a second one."),
    "new_account": _(
        "You play as {name}, and can change that with a reply such as “name Zoe”. By our clock it is now {now}. "
        "If that is not your time, reply with your zone's main city, as in “timezone Berlin”."
    ),
    "bad_new_game": _(
        "We could not read the players or the options. "
        "Please write it like “new game with bo@example.org, Cy, 2 days a move, 4 dice, boxed”."
    ),
    "too_many_players": _("A game has at most {max_players} players, you included."),
    "bad_dice": _("Each player starts with 1 to {max_dice} dice."),
    "bad_pace": _("In a game by mail, a move may take from 10 minutes to 30 days."),
    "bad_end_date": _("A game by mail may end from 10 minutes to 365 days after its start."),
    "bad_invitee": _("“{text}” is not a mail address. Nobody was invited."),
    "unknown_player": _("No player is called “{text}”. Check the spelling, or give their address. Nobody was invited."),
    "nobody_invited": _("Name at least one other player, by their address or their name."),
    "no_invitations_left": _("That would be more invitations than you may send in a day. Please try tomorrow."),
    "too_many_games": _("You are in too many open games. Please finish one first."),
    "rematch_offered": _("It starts when the others have accepted."),
    "not_host": _("Only its host can start it."),
    "too_few_players": _("It needs at least one more player to accept."),
    "pause_agreed": _("It begins when every player has agreed. Until then the clocks run."),
    "paused": _("Any player can end the pause early, with the reply “resume”."),
    "not_paused": _("The game is not paused, and no pause is proposed."),
    "bad_pause": _("A pause lasts from 1 to {max_pause} days."),
    "pause_changed": _("The pause that our mail proposed has since been withdrawn or changed, or is over."),
    "paused_by_moderator": _("A moderator has paused this game, and players cannot change that."),
    "pause_not_offered": _("Only a game with turns of an hour or more can be paused."),
    "pause_with_end_date": _("A game with an end date cannot be paused."),
    "subscribed": _("We will write to you about games again."),
    "name": _("You now play as {name}."),
    "bad_name": _("A name has 2 to 30 letters or digits, and may have a dot, a hyphen or an underscore, but no space."),
    "name_taken": _("You cannot have the name “{text}”: it is taken or barred, or looks like one that is."),
    "quiet_hours": _(
        "From {quiet_start} to {quiet_end} each day, your clock stands still in slow games, and our mail waits. "
        "Where you are, it is now {now}."
    ),
    "bad_quiet_hours": _("Quiet hours last from a minute to 12 hours."),
    "bad_time": _(
        "We could not read the time. Write it like “vacation 5 days”, “vacation until 3 January”, “pause 5 days”, "
        "“quiet hours 22:00-08:00” or “digest 18:00”."
    ),
    "bad_date": _("That date does not exist, or is in the past."),
    "digest": _(
        "Your turns and results will come in one mail a day, at {digest_at}. A turn that cannot wait until then is "
        "still sent at once. Where you are, it is now {now}. To go back, reply “digest off”."
    ),
    "address_asked": _("We have written to {text}. Reply “yes” to that mail, from that address."),
    "address_added": _("You can now reply from {text} too. Our mail still goes only to this address."),
    "address_removed": _("Replies from {text} no longer count."),
    "address_known": _("You can reply from {text} already."),
    "address_not_yours": _("{text} is not one of your other addresses."),
    "address_declined": _("The answer from {text} was no, so that address is not added."),
    "address_not_confirmed": _(
        "Our mail to {text} got a reply, but not a plain “yes” from that same address, so it is not added yet."
    ),
    "bad_address": _("“{text}” is not a mail address."),
    "too_many_addresses": _("You can have at most {max_addresses} other addresses. Remove one first."),
    "no_address_mails_left": _("Enough of these mails have been sent today. Please try tomorrow."),
    "joined_club": _("We will write when it has a tournament or an announcement."),
    "group_declined": _("We will not write about this invitation again."),
    "games_resigned": _("You resign any games that you still had in it, and will not be paired again."),
    "left_club": _("Your games and tournaments go on."),
    "tournament_started": _("The tournament has already started."),
    "tournament_over": _("The tournament is over, or was cancelled."),
    "tournament_full": _("The tournament has as many players as it can take."),
    "club_full": _("The club has as many members as it can take."),
    "club_closed": _("The club has been closed."),
    "turned_away": _("You need a personal invitation from an organiser."),
    "in_too_many": _("You are in too many open games or clubs. Please finish or leave one first."),
    "no_group_command": _("We found no command in your reply. A program reads it, and passes it on to nobody."),
    "not_joined": _("You have not joined yet."),
    "not_entered": _("The club's tournament “{text}” takes entries, and you have not joined it."),
    "not_a_member": _("You are not a member of this club."),
    "not_in_tournament": _("You are not in this tournament."),
    "which_standings": _(
        "We could not tell whose standings you meant. Please reply to a mail of that tournament or club."
    ),
    "which_tournament": _(
        "“Withdraw” leaves a tournament, and we could not tell which you meant. Please reply to one of its mails. "
        "To give up a game, reply “resign” to a mail of that game, and to take back or end a pause, “resume”."
    ),
    "which_club": _("We could not tell which club you meant. Please reply to one of its mails."),
    "owner_cannot_leave": _("You own this club. Before you leave, hand it to another member or close it, on its page."),
    "appealed": _("A moderator will read it, and we will write with the answer."),
    "bad_appeal": _("Write the word “appeal”, and after it your reasons, in up to {max_appeal} characters."),
    "already_appealed": _("A sanction can be appealed only once, and you have done so."),
    "nothing_to_appeal": _("There is no sanction in force to appeal."),
}
