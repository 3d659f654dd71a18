"""The limits of a turn. Copilot's come from Microsoft's extensibility docs, whose page is named."""

from typing import Final

CALL_SECONDS: Final = 10  # debugging-agents-vscode
MESSAGE_EXTENSION_SECONDS: Final = 9  # debugging-agents-vscode
TURN_SECONDS: Final = 45  # declarative-agent-architecture
RESPONSE_ITEMS: Final = 25  # declarative-agent-architecture
TOKENS: Final = 4096  # declarative-agent-architecture
PLANNED_TOKENS: Final = TOKENS * 66 // 100  # declarative-agent-architecture
RISKY_ACTION_COUNT: Final = 3  # orchestrator
SLOTS: Final = 5  # orchestrator

# Copilot's tokenizer is not published, so tokens are estimated.
CHARACTERS_PER_TOKEN: Final = 4

MAX_PROMPT_LENGTH: Final = 16_000
MAX_RESPONSE_BYTES: Final = 5_000_000
MAX_SHOWN_CHARACTERS: Final = 200_000
REMEMBERED_TURNS: Final = 20
