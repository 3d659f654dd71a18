"""Platform limits that the schemas leave out. Each comment names the page of Microsoft's that states them."""

from typing import Final

# declarative-agent-manifest-1.x
INSTRUCTIONS_LENGTH: Final = 8_000
DISCLAIMER_LENGTH: Final = 500
AGENT_TEXT_LENGTH: Final = 4_000
SITE_PATH_SEGMENTS: Final = 2
MEETINGS: Final = 5
EMBEDDED_FILES: Final = 10
EMBEDDED_FILE_BYTES: Final = 1024 * 1024
EMBEDDED_FILE_TYPES: Final = ("doc", "docx", "ppt", "pptx", "xls", "xlsx", "txt", "pdf")

# plugin-manifest-2.x: text beyond these may be ignored.
PLUGIN_TEXT_LENGTHS: Final = {
    "name_for_human": 20,
    "description_for_human": 100,
    "description_for_model": 2_048,
}
PLUGIN_TEXT_LENGTH: Final = 4_096

# overview-plugins: answers may get worse beyond this.
FUNCTIONS_PER_PLUGIN: Final = 10

# agents-are-apps
ICON_PIXELS: Final = {"color": 192, "outline": 32}

# createAppPackage.js in @microsoft/teamsfx-core 3.1.3
PACKAGE_BYTES: Final = 10 * 1024 * 1024

# adaptive-card-edits, adaptive-card-dialog-box
CARD_VERSION_FOR_ACTIONS: Final = (1, 5)

# review-copilot-validation-guidelines, February 2025
STORE_STARTERS: Final = 3
STORE_SAMPLE_PROMPTS: Final = 3
STORE_CARD_FACTS: Final = 2
