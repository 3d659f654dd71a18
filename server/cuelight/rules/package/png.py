"""The two facts about a PNG that the platform cares for: its size, and whether any of it is transparent."""

import struct
import zlib
from typing import Final, NamedTuple

_SIGNATURE: Final = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
_CHANNELS_WITH_ALPHA: Final = {4: 2, 6: 4}
_LARGEST_DECODED: Final = 64


class Png(NamedTuple):
    width: int
    height: int
    is_opaque: bool
    """False also when that cannot be told: for a large, interlaced or damaged image."""


def read_png(data: bytes) -> Png | None:
    if not data.startswith(_SIGNATURE) or len(data) < 33:
        return None
    width, height, depth, colour_type, _, _, interlaced = struct.unpack_from(">IIBBBBB", data, 16)
    chunks: dict[bytes, list[bytes]] = {}
    offset = 8
    while offset + 8 <= len(data):
        length, name = struct.unpack_from(">I4s", data, offset)
        chunks.setdefault(name, []).append(data[offset + 8 : offset + 8 + length])
        offset += length + 12
    if colour_type not in _CHANNELS_WITH_ALPHA:
        is_palette, transparency = colour_type == 3, chunks.get(b"tRNS")
        return Png(width, height, not transparency or (is_palette and set(transparency[0]) <= {255}))
    if interlaced or depth not in (8, 16) or max(width, height) > _LARGEST_DECODED:
        return Png(width, height, False)
    pixel_bytes = _CHANNELS_WITH_ALPHA[colour_type] * depth // 8
    row_bytes = 1 + width * pixel_bytes
    try:
        rows = zlib.decompressobj().decompress(b"".join(chunks.get(b"IDAT", ())), row_bytes * height + 1)
    except zlib.error:
        rows = b""
    if not rows or len(rows) != row_bytes * height:
        return Png(width, height, False)
    above = [0] * width
    for start in range(0, len(rows), row_bytes):
        first_alpha = start + 1 + pixel_bytes - depth // 8
        above = _unfiltered(rows[start], rows[first_alpha : start + row_bytes : pixel_bytes], above)
        if min(above, default=255) < 255:
            return Png(width, height, False)
    return Png(width, height, True)


def _unfiltered(method: int, row: bytes, above: list[int]) -> list[int]:
    """One channel of one row. PNG predicts each byte from the same channel to the left and above."""
    values: list[int] = []
    left = corner = 0
    for byte, up in zip(row, above, strict=True):
        estimate = left + up - corner
        _, _, paeth = min(
            (abs(estimate - value), rank, value) for rank, value in enumerate((left, up, corner))
        )
        left = (byte + {1: left, 2: up, 3: (left + up) // 2, 4: paeth}.get(method, 0)) % 256
        corner = up
        values.append(left)
    return values
