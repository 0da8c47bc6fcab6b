"""The float32 path rests on PyTorch's internal operators, and a CPU with bfloat16 would never take it."""

import pytest
import torch
from transformers import Idefics3Config, Idefics3ForConditionalGeneration

from cgvqg.answers import onednn
from cgvqg.answers.tuning import tune_for_cpu


@pytest.mark.skipif(not onednn.suits(torch.float32), reason="only for x86")
def test_tuning_in_float32_changes_no_output():
    torch.manual_seed(0)
    size = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = Idefics3Config(
        vision_config={**size, "image_size": 32, "patch_size": 8, "initializer_range": 0.2},
        text_config={**size, "num_key_value_heads": 2, "vocab_size": 50},
        pad_token_id=0,
    )
    model, tile = Idefics3ForConditionalGeneration(config).eval(), torch.randn(1, 3, 32, 32)

    @torch.inference_mode()
    def logits():
        seen = model.model.connector(model.model.vision_model(pixel_values=tile).last_hidden_state)
        mask = torch.full((1, 1, 4, 4), -torch.inf).triu(1)
        return model.lm_head(model.model.text_model(None, mask, inputs_embeds=seen).last_hidden_state)

    before = logits()
    tune_for_cpu(model)
    assert not any(isinstance(module, torch.nn.Linear) for module in model.modules())
    torch.testing.assert_close(logits(), before, atol=1e-4, rtol=0)


def test_a_pytorch_without_the_private_operators_is_left_to_itself(monkeypatch):
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    monkeypatch.setattr(onednn, "_operators_work", onednn._operators_work.__wrapped__)
    assert not onednn.suits(torch.float32)
