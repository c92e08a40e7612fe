"""Receiving mail by SMTP or webhook, storing it, and executing the command that `games.mail.parse` finds in it."""
