"""Open an ONNX model so that it stays quiet: one thread, no busy waiting, no telemetry."""

import os
from pathlib import Path

# Official builds report to their maker unless this is set before they load. Import onnxruntime only here.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from onnxruntime import InferenceSession, SessionOptions

__all__ = ["InferenceSession", "open_session"]


def open_session(model: Path) -> InferenceSession:
    options = SessionOptions()
    # Tickets already run side by side, so more threads for each would only compete with Postgres for the cores.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    # This fused step is several times slower than the two that it replaces.
    slower = ["SkipLayerNormFusion"]
    return InferenceSession(str(model), options, providers=["CPUExecutionProvider"], disabled_optimizers=slower)
