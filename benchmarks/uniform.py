"""`cgvqg ask`, with the network's scores made uniform, to show what the network adds.

Usage: uniform.py PATH... [options of cgvqg ask] --workers 1

Every category and every thing gets the same score, and each fact takes any of its wordings alike.
"""

import random
import sys
from dataclasses import replace

import numpy as np

from cgvqg.cli import main
from cgvqg.questions.model import QuestionModel
from cgvqg.questions.wording import Wording

read, drafts = QuestionModel.read, Wording._drafts


def read_evenly(*arguments):
    reading = read(*arguments)
    return replace(reading, selector=np.full_like(reading.selector, 0.5), focus=np.zeros_like(reading.focus))


def draft_evenly(*arguments):
    # The draw only breaks ties, which would else go to the likeliest.
    return [{text: random.random() / 1000 for text in each} for each in drafts(*arguments)]


if __name__ == "__main__":
    random.seed(0)
    QuestionModel.read, Wording._drafts = read_evenly, draft_evenly
    sys.argv.insert(1, "ask")
    main()
