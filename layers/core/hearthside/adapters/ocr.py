"""Local OCR for a laptop, on the models inside the RapidOCR package."""

import os
import threading
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from math import dist
from typing import Any

from PIL import Image

# onnxruntime reports to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from rapidocr import RapidOCR

_SURE = 0.85
# Of the writing that was found, by length. The part that was missed could be the part that matters.
_LEAST_READ = 0.93
_SHORTEST_LINE = 2.5
_LEAST_LETTERS = 4
_LEAST_SIDE = 32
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
        # By default a narrow picture is enlarged and padded, without any limit on memory.
        "Global.use_vertical_padding": False,
        "Det.limit_side_len": _LEAST_SIDE,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    return RapidOCR(params={**paths, **settings})


def read_lines(picture: Image.Image) -> str:
    """The words, or nothing when much of the writing is blurred or in a script that the models lack."""
    if min(picture.size) < _LEAST_SIDE:
        return ""
    with _ONE_AT_A_TIME:
        # The full pass silently drops the lines that it found and could not read, so they are found apart.
        found = getattr(_engine()(picture, use_det=True, use_cls=False, use_rec=False), "boxes", None)
        result = _engine()(picture, use_det=True, use_cls=True, use_rec=True)
    if found is None or not getattr(result, "txts", None):
        return ""
    read = [
        box
        for box, line, score in zip(result.boxes, result.txts, result.scores, strict=True)
        if score >= _SURE and len(line) >= _LEAST_FILL * _heights_long(box)
    ]
    # Spaces, not line breaks: where a screen wraps a sentence is not where it ends.
    text = " ".join(result.txts)
    whole = _writing(read) >= _LEAST_READ * _writing(found)
    return text if whole and sum(map(str.isalnum, text)) >= _LEAST_LETTERS else ""


def _heights_long(box: Any) -> float:
    height, length = sorted((dist(box[0], box[1]), dist(box[1], box[2])))
    return length / max(height, 1)


def _writing(boxes: Iterable[Any]) -> float:
    """How much writing some boxes hold. A stubby one is an icon."""
    return sum(length for length in map(_heights_long, boxes) if length >= _SHORTEST_LINE)
