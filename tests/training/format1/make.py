"""How these folders were made: by the released commit c397fe3, with layers as narrow as will learn.

PYTHONPATH=CLONE_OF_C397FE3/src python make.py TABLE, where TABLE is the `table` of ../conftest.py.
"""

import sys
from dataclasses import replace
from pathlib import Path

from cgvqg.training import grounding
from cgvqg.training.job import ALL_PRESETS, Job
from cgvqg.training.run import train

NARROW = {"width": 16, "layers": 1, "heads": 2, "feed_forward": 16, "word_width": 16, "lstm_width": 32}
grounding.HIDDEN, grounding.PROTOTYPES = 8, 3

for name, epochs in {"default": 200, "plain": 60, "grnn-rcnn": 60, "qt": 60}.items():
    preset = ALL_PRESETS[name]
    rank = min(preset.architecture.appearance_rank, 3)
    shape = replace(preset.architecture, **NARROW, dropout=0.02, appearance_rank=rank, appearance_noise=0.0)
    ALL_PRESETS[name] = replace(preset, architecture=shape, learning_rate=0.06)
    train(Job(Path(sys.argv[1]), Path(__file__).parent / name, preset=name, epochs=epochs, overwrite=True))
