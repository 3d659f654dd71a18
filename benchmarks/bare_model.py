"""Usage: bare_model.py batch|each FILE. The model on its own, as the yardstick for turns and tests.

With `each`, it encodes the file's lines one at a time and prints the median seconds.
"""

import statistics
import sys
import time
from pathlib import Path

from sentence_transformers import SentenceTransformer

from cuelight.matching.models import ENGLISH

model = SentenceTransformer(ENGLISH.name, device="cpu", local_files_only=True)
prompts = Path(sys.argv[2]).read_text().splitlines()
if sys.argv[1] == "batch":
    model.encode(prompts)
else:
    samples = []
    for prompt in prompts:
        started = time.perf_counter()
        model.encode(prompt)
        samples.append(time.perf_counter() - started)
    print(statistics.median(samples))
