"""The LSTM that writes a question a word at a time."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cgvqg.questions.config import PAD, START, Architecture


class Generator(nn.Module):
    """Starts from a given state; each step reads the last word and a fixed context."""

    def __init__(self, shape: Architecture, words: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, shape.word_width)
        self.lstm = nn.LSTM(shape.word_width + shape.width, shape.lstm_width, batch_first=True)
        self.to_word = nn.Linear(shape.lstm_width, shape.word_width)
        self.word_bias = nn.Parameter(torch.zeros(words))
        self.dropout = nn.Dropout(2 * shape.dropout)
        nn.init.normal_(self.words.weight, std=0.1)

    def logits(self, states: Tensor) -> Tensor:
        return functional.linear(self.to_word(self.dropout(states)), self.words.weight, self.word_bias)

    def forward(self, start: Tensor, context: Tensor, words: Tensor) -> Tensor:
        """The summed loss of `words`."""
        read = self.dropout(self.words(functional.pad(words[:, :-1], (1, 0), value=START)))
        inputs = torch.cat([read, context[:, None].expand(-1, words.shape[1], -1)], dim=-1)
        with torch.autocast(words.device.type, enabled=False):
            states, _ = self.lstm(
                inputs.float(), (start[None].float(), torch.zeros_like(start[None]).float())
            )
        real = words != PAD
        return functional.cross_entropy(self.logits(states[real]), words[real], reduction="sum")

    def context_gates(self, context: Tensor, bias: bool = True) -> Tensor:
        """The context's share of the gates, which is the same at every step."""
        from_input, _, input_bias, state_bias = self.lstm.parameters()
        weight = from_input[:, self.words.embedding_dim :]
        return functional.linear(context, weight, input_bias + state_bias if bias else None)

    def step(self, word: Tensor, state: Tensor, cell: Tensor, gates: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """One step of `forward`: the next word's log probabilities, the new state and the new cell."""
        from_input, from_state, _, _ = self.lstm.parameters()
        gates = gates + functional.linear(self.words(word), from_input[:, : self.words.embedding_dim])
        enter, forget, new, leave = (gates + functional.linear(state, from_state)).chunk(4, dim=-1)
        cell = forget.sigmoid() * cell + enter.sigmoid() * new.tanh()
        state = leave.sigmoid() * cell.tanh()
        return self.logits(state).log_softmax(-1), state, cell
