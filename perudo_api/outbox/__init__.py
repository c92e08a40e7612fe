"""A transactional outbox: delivers notifications by email, push and webhook, with retries. Independent of games."""
