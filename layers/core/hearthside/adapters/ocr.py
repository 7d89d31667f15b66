"""Local OCR for a laptop, on the models inside the RapidOCR package."""

import os
import threading
from functools import cache
from importlib.resources import files
from typing import Any

from PIL import Image

# onnxruntime reports to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from rapidocr import RapidOCR

_SURE = 0.85
# Of the writing that was found, by length. The part that was missed could be the part that matters.
_LEAST_READ = 0.85
_LEAST_LETTERS = 4
# A line's letters cover at least this much of its length, each counted as wide as the line is high.
_LEAST_FILL = 0.9
_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}
_ONE_AT_A_TIME = threading.Lock()


@cache
def _engine() -> Any:
    # Given a path, the library never downloads a model.
    paths = {f"{part}.model_path": str(files("rapidocr") / "models" / name) for part, name in _MODELS.items()}
    settings = {
        "Global.log_level": "critical",
        "Global.text_score": 0.0,
        "Global.max_side_len": 8000,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    return RapidOCR(params={**paths, **settings})


def read_lines(picture: Image.Image) -> str:
    """The words, or nothing when much of the writing is blurred or in a script that the models lack."""
    with _ONE_AT_A_TIME:
        result = _engine()(picture)
    if not getattr(result, "txts", None):
        return ""
    found = read = 0.0
    for box, line, score in zip(result.boxes, result.txts, result.scores, strict=True):
        height, length = sorted(box.max(axis=0) - box.min(axis=0))
        found += length
        if score >= _SURE and len(line) * height >= _LEAST_FILL * length:
            read += length
    # Spaces, not line breaks: where a screen wraps a sentence is not where it ends.
    text = " ".join(result.txts)
    return text if read >= _LEAST_READ * found and sum(map(str.isalnum, text)) >= _LEAST_LETTERS else ""
