"""One pass of the model gives a text's sentence vector, its manner and a vector for each word."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from cuelight.matching.language import STOP_WORDS
from cuelight.matching.lexical import content_spans

Floats = NDArray[np.float32]

# Stored encodings depend on the layout below, and on which words count.
FORMAT = f"1.{zlib.crc32(' '.join(sorted(STOP_WORDS)).encode())}"

_HEADER = struct.Struct("<3H")
_MOST_WORDS = 64
# Far more than the models read, which is at most 384 tokens.
_MOST_CHARACTERS = 8000


@frozen(eq=False)
class Encoding:
    sentence: NDArray[np.float16]
    manner: NDArray[np.float16]
    spans: NDArray[np.uint16]
    words: NDArray[np.int8]
    """Directions only: their lengths mean nothing."""


def load_model(folder: Path) -> Any:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(folder), device="cpu", local_files_only=True).eval()
    model[0].auto_model.config.output_hidden_states = True
    next(encode(model, ["The first call is slow."], by_word=True))
    return model


def encode(model: Any, texts: Sequence[str], by_word: bool) -> Iterator[bytes]:
    import torch

    # Half a surrogate pair is valid in JSON, and the tokenizer refuses it.
    texts = [text[:_MOST_CHARACTERS].encode(errors="replace").decode() for text in texts]
    inputs = model.tokenizer(
        texts,
        padding=True,
        truncation=True,
        max_length=model.max_seq_length,
        return_offsets_mapping=True,
        return_tensors="pt",
    )
    offsets = inputs.pop("offset_mapping").numpy()
    masks = inputs["attention_mask"].numpy().astype(bool)
    with torch.inference_mode():
        outputs = model(dict(inputs))
        layers = outputs["all_layer_embeddings"]
        depth = len(layers) - 1
        middle = torch.stack(layers[depth // 2 : depth * 3 // 4 + 1]).mean(0).float().numpy()
    sentences = unit(outputs["sentence_embedding"].float().numpy())
    tokens = outputs["token_embeddings"].float().numpy()
    for row, (text, mask) in enumerate(zip(texts, masks, strict=True)):
        manner = middle[row, mask].mean(0)[: None if by_word else 0]
        spans, words = _words(text if by_word else "", offsets[row, mask], tokens[row, mask])
        parts = (sentences[row].astype("<f2"), manner.astype("<f2"), spans.astype("<u2"), words)
        yield _HEADER.pack(*map(len, parts[:3])) + b"".join(part.tobytes() for part in parts)


def _words(
    text: str, offsets: NDArray[np.int64], tokens: Floats
) -> tuple[NDArray[np.int64], NDArray[np.int8]]:
    spans = np.array(list(islice(content_spans(text), _MOST_WORDS)), np.int64).reshape(-1, 2)
    overlaps = (offsets[:, 0] < spans[:, 1:]) & (offsets[:, 1] > spans[:, :1])
    read = overlaps.any(1)
    words = overlaps[read].astype(np.float32) @ tokens
    return spans[read], np.rint(words * 127 / np.abs(words).max(1, keepdims=True)).astype(np.int8)


def unpack(packed: bytes) -> Encoding:
    sentence_size, manner_size, count = _HEADER.unpack_from(packed)
    halves = np.frombuffer(packed, "<f2", sentence_size + manner_size, _HEADER.size)
    spans = np.frombuffer(packed, "<u2", 2 * count, _HEADER.size + halves.nbytes)
    words = np.frombuffer(packed, np.int8, offset=_HEADER.size + halves.nbytes + spans.nbytes)
    return Encoding(
        halves[:sentence_size],
        halves[sentence_size:],
        spans.reshape(count, 2),
        words.reshape(count, manner_size),
    )


def unit(rows: NDArray[Any]) -> Floats:
    floats = rows.astype(np.float32)
    floats /= np.sqrt(np.einsum("...i,...i", floats, floats))[..., None] + 1e-9
    return floats
