"""Descriptions for the OpenAPI schema. The tests check every real answer against them."""
