"""The routes of accounts, and what the other routes need from them."""
