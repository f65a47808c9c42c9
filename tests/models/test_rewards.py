"""The reward, called as each trainer calls it."""

import asyncio
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import certlang
from certlang.models.card import card, example_for
from certlang.models.cases import choose
from certlang.models.results import Options, graded_row
from certlang.models.terms import Terms
from certlang.request import find_problem

SIDON, RIGHT, WRONG = "sidon(n=7)", "answer {1, 2, 5, 7}", "answer {1, 2, 3}"
SLOW = "answer {1, 2, 5, 7} if len([0] * 10^7) else 0"
PRELUDE = "answer {1, len(first_primes(2))}"


def test_each_status_has_its_reward():
    shaped = certlang.Reward(invalid=-0.5, malformed=-1, undecided=-0.1)
    replies = [RIGHT, WRONG, "", None, 3, [{"content": "answer 1/0"}], "answer 9^9^9"]
    judged = pickle.loads(pickle.dumps(shaped)).judge(replies, SIDON)
    assert [each.status for each in judged] == ["valid", "invalid", *["malformed"] * 4, "undecided"]
    assert judged[0].reward > 0 and [each.reward for each in judged[1:]] == [-0.5, *[-1] * 4, -0.1]
    assert shaped.__name__ == "certlang"


def test_a_reward_is_the_score():
    problems = ["capset(d=6)", "capset(d=6)", "capset(d=5000)"]
    replies = [certlang.construct("capset(d=6)"), "answer {0, 1}^6", "answer {0, 1}^5000"]
    best, cube, huge = certlang.reward(replies, problems)
    assert best == 1 and 0 < cube < 0.5 and 0 < huge < 0.5


def test_many_threads_get_the_same_rewards():
    replies = [f"answer {{1, 2, {a}, {b}}}" for a in range(3, 8) for b in range(4, 9)]
    alone = certlang.reward(replies, SIDON)
    with ThreadPoolExecutor(24) as threads:
        assert (
            list(threads.map(partial(certlang.reward, problem=SIDON), [replies] * 24))
            == [alone] * 24
        )
    assert len(set(alone)) == 3


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((RIGHT, SIDON), TypeError, "list of replies"),
        (({"content": RIGHT}, SIDON), TypeError, "list of replies"),
        (([{"role": "user"}, {"role": "assistant"}], SIDON), TypeError, "one conversation"),
        (([RIGHT],), TypeError, "needs `problem`"),
        (([RIGHT], [7]), TypeError, "a problem is text"),
        (([RIGHT], [SIDON, SIDON]), ValueError, "has 2 entries"),
        (([RIGHT], "sidom(n=7)"), ValueError, "no family called"),
        (([RIGHT], "capset"), ValueError, "needs the parameter"),
    ],
)
def test_a_wrong_call_raises(arguments, error, words):
    with pytest.raises(error, match=words):
        certlang.reward(*arguments)


@pytest.mark.parametrize("setting", [{"budget": 0}, {"memory": "1G"}, {"style": "prose"}])
def test_a_wrong_setting_raises(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        certlang.Reward(**setting)


def test_as_trl_calls_it():
    columns, metrics = {}, {}
    rewards = certlang.reward(
        prompts=["Go.", "Go.", "Go.<think>\n", "Go."],
        completions=[[{"role": "assistant", "content": RIGHT}], SLOW, RIGHT, SLOW],
        completion_ids=[[1]] * 4,
        problem=[SIDON] * 4,
        budget_seconds=[60.0, 60.0, 60.0, 0.01],
        trainer_state=object(),
        log_extra=columns.__setitem__,
        log_metric=metrics.__setitem__,
    )
    assert columns == {"certlang_status": ["valid", "valid", "malformed", "undecided"]}
    assert rewards[0] == rewards[1] > 0 == rewards[2] == rewards[3]
    assert metrics["certlang/undecided"] == 0.25


def test_as_verl_calls_it():
    score = certlang.reward.one(RIGHT, SIDON)
    given = {"data_source": "certlang", "ground_truth": SIDON, "reward_router_address": None}
    result = certlang.compute_score(solution_str=RIGHT, extra_info={"num_turns": None}, **given)
    assert result.items() >= {"score": score, "status": "valid", "undecided": 0}.items()
    assert certlang.compute_score("", SLOW, SIDON, {"budget_seconds": 0.01})["undecided"] == 1
    batch = {"solution_strs": [RIGHT, WRONG], "ground_truths": [SIDON] * 2}
    batch |= {"data_sources": np.array(["a", "b"]), "extra_infos": np.array([{}, {}])}
    assert certlang.compute_score(**batch, details=False, invalid=-1) == [score, -1]
    with pytest.raises(TypeError, match="no setting `budgte`"):
        certlang.compute_score("", RIGHT, SIDON, budgte=1)


def test_as_a_rubric_calls_it():
    state, completion = {}, [{"role": "assistant", "content": RIGHT}]
    call = certlang.rubric_reward(
        prompt=[], completion=completion, answer=SIDON, info={}, state=state
    )
    assert asyncio.run(call) == certlang.reward.one(RIGHT, SIDON)
    assert state == {"certlang_status": "valid"}


def test_greedy_is_offered_only_where_the_prompt_offers_it():
    oracle = "answer greedy(1..10^3, start=145..168)"
    for hidden in (oracle, "f = greedy\nanswer f(1..9)", "answer (lambda: greedy)()(1..9)"):
        assert certlang.grade(hidden, "usamo-2006-2").code == "not-offered"
    assert certlang.grade("greedy = {1, 2}\nanswer greedy", SIDON).notes == ()
    assert certlang.check("answer greedy(1..n)", SIDON).valid
    lineq, reply = "lineq(a=1, b=1, n=10)", "answer greedy(1..n)"
    assert certlang.grade(reply, lineq).notes == ("the certificate uses `greedy`",)
    assert certlang.grade(reply, lineq, greedy=False).code == "not-offered"
    assert "greedy" in card(find_problem(lineq))
    assert "greedy" not in card(find_problem(lineq), Terms(greedy=False))


def test_the_prelude_is_reported_and_can_be_turned_off():
    row = {"problem": SIDON, "reply": PRELUDE}
    result = graded_row(row, Options())["result"]
    assert (result["outcome"], result["used_prelude"], result["used_greedy"]) == (
        "correct",
        True,
        False,
    )
    assert graded_row(row | {"allow_prelude": False}, Options())["status"] == "malformed"
    assert certlang.Reward(prelude=False).judge([PRELUDE], SIDON)[0].code == "not-offered"
    # The family file itself may use the prelude.
    assert certlang.grade(RIGHT, SIDON, prelude=False).valid


def test_no_example_on_a_card_needs_what_can_be_turned_off():
    for example in {example_for(case.problem) for case in choose(["exam"], [SIDON])}:
        problem = example.partition("\n")[0]
        assert certlang.grade(example, problem, greedy=False, prelude=False, isolated=False).valid
