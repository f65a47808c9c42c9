"""The trainers' own code calls the reward. Each test skips unless its package is installed."""

import asyncio
import inspect
from types import SimpleNamespace

import pytest

import certlang
from certlang.models.dataset import in_format

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def row():
    return certlang.training_set(1, patterns=["^sidon$"])[0]


def test_a_taskset_of_verifiers():
    vf = pytest.importorskip("verifiers.v1")
    from verifiers.v1.trace import TraceTask
    from verifiers.v1.utils.loaders import _plugin_class

    from certlang.models import taskset

    found = _plugin_class(taskset, vf.Taskset, "taskset")
    (task,) = found(taskset.CertlangConfig(difficulty="easy")).take(1)
    assert "```cert" in task.data.prompt
    for reply, is_right in ((certlang.construct(task.data.problem), True), ("answer 9^9^9", False)):
        asked = TraceTask(type="CertlangTask", data=task.data)
        trace = vf.Trace.model_construct(task=asked, root_reply=reply)
        asyncio.run(task.score(trace))
        assert trace.rewards["certlang"].score == certlang.reward.one(reply, task.data.problem)
        assert (trace.metrics["valid"], trace.metrics["undecided"]) == (is_right, not is_right)


def test_a_rubric_of_verifiers(row):
    vf = pytest.importorskip("verifiers")
    if not hasattr(vf, "Rubric"):
        pytest.skip("this release of verifiers has no rubrics")
    completion = [{"role": "assistant", "content": row["reference_certificate"]}]
    state = {**in_format(row, "verifiers"), "completion": completion, "task": "default"}
    state["timing"] = {"total_ms": 0.0, "scoring_ms": 0.0}
    score = vf.Rubric(funcs=[certlang.rubric_reward]).score_rollout
    needs_semaphore = "score_sem" in inspect.signature(score).parameters  # in some releases
    asyncio.run(score(state, *[asyncio.Semaphore()] * needs_semaphore))
    assert (state["reward"], state["certlang_status"]) == (1, "valid")


def test_the_grpo_trainer_of_trl(row):
    trl, torch = pytest.importorskip("trl"), pytest.importorskip("torch")
    logged = {}
    trainer = SimpleNamespace(
        accelerator=SimpleNamespace(device="cpu", is_main_process=False),
        args=SimpleNamespace(report_to=[]),
        state=SimpleNamespace(global_step=0),
        environments=None,
        reward_funcs=[certlang.reward],
        reward_processing_classes=[None],
        reward_func_names=["certlang"],
        _log_completion_extra=logged.__setitem__,
        _log_metric=logged.__setitem__,
    )
    inputs = [in_format(row, "chat")] * 2
    texts = row["reference_certificate"], "answer {1, 2, 3}"
    completions = [[{"role": "assistant", "content": text}] for text in texts]
    prompts = [each["prompt"] for each in inputs]
    rewards = trl.GRPOTrainer._calculate_rewards(trainer, inputs, prompts, completions, [[1], [1]])
    assert torch.equal(rewards, torch.tensor([[1.0], [0.0]]))
    assert logged["certlang_status"] == ["valid", "invalid"]


def test_the_loader_and_the_manager_of_verl(row):
    torch = pytest.importorskip("torch")
    verl = pytest.importorskip("verl")
    from verl.utils.import_utils import load_extern_object
    from verl.workers.reward_manager.naive import NaiveRewardManager

    tokenizer = SimpleNamespace(decode=lambda *_, **__: row["reference_certificate"])
    manager = NaiveRewardManager(
        tokenizer, 0, load_extern_object("pkg://certlang", "compute_score")
    )
    ones = torch.ones(1, 2, dtype=torch.long)
    tensors = {"prompts": ones[:, :1], "responses": ones[:, :1], "attention_mask": ones}
    columns = {key: [value] for key, value in in_format(row, "verl").items() if key != "prompt"}
    result = manager(verl.DataProto.from_dict(tensors, columns), return_dict=True)
    assert result["reward_tensor"].tolist() == [[1.0]]
    assert result["reward_extra_info"]["status"] == ["valid"]
