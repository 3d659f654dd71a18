"""OpenAPI: references, servers, authentication, and what Copilot does not support."""
