"""The limits on a pinned mock. A preview reads them without loading the rules."""

from typing import Final

LONGEST_DELAY_MS: Final = 60_000
LARGEST_MOCK_BYTES: Final = 5_000_000
