"""How many of a small model's finished replies parse, with the grammar and without.

    pip install torch transformers llguidance
    python benchmarks/constrained_decoding.py [MODEL] [--replies 96] [--tokens 96]

Both arms get the same prompts and seeds, and both replies are begun with the fence and the
`problem` line. A reply is finished if it closes its fence or ends within the token limit.
"""

import argparse
from collections import Counter

import llguidance
import llguidance.hf
import llguidance.numpy
import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import certlang
from certlang.models.constraint import llguidance_grammar
from certlang.models.prompts import prompt_for
from certlang.request import find_problem
from certlang.runtime.errors import Stop
from certlang.syntax.parse import parse_certificate
from certlang.syntax.tree import Answer

PROBLEMS = ["sidon(n=50)", "lineq(a=1, b=1, n=40)", "labs(N=7)", "schur(k=2)"]


def sample(model, tokenizer, prompt, matchers, count, most_tokens):
    """The finished replies among `count`. The prompt is read once, and its cache shared."""
    generator = torch.Generator().manual_seed(0)
    step = model(tokenizer(prompt, return_tensors="pt").input_ids, logits_to_keep=1)
    cache, logits = step.past_key_values, step.logits[:, -1].repeat(count, 1)
    cache.batch_repeat_interleave(count)
    replies, active, finished = [[] for _ in range(count)], list(range(count)), []
    for _ in range(most_tokens):
        scores = logits.float().numpy()
        if matchers:
            mask = llguidance.numpy.allocate_token_bitmask(len(active), scores.shape[1])
            for row, index in enumerate(active):
                llguidance.numpy.fill_next_token_bitmask(matchers[index], mask, row)
            llguidance.numpy.apply_token_bitmask_inplace(scores, mask)
        chances = torch.softmax(torch.from_numpy(scores) / 0.7, -1)
        tokens = torch.multinomial(chances, 1, generator=generator)
        going = []
        for row, (index, token) in enumerate(zip(active, tokens[:, 0].tolist(), strict=True)):
            replies[index].append(token)
            text = tokenizer.decode(replies[index], skip_special_tokens=True)
            if token == tokenizer.eos_token_id or "```" in text:
                finished.append(text.partition("```")[0])
            else:
                going.append(row)
                if matchers and not matchers[index].consume_token(token):
                    raise RuntimeError(matchers[index].get_error())
        if not going:
            break
        if len(going) < len(active):
            cache.batch_select_indices(torch.tensor(going))
        active = list(np.array(active)[going])
        logits = model(tokens[going], past_key_values=cache).logits[:, -1]
    return finished


def parses(text):
    try:
        return sum(isinstance(statement, Answer) for statement in parse_certificate(text)) == 1
    except Stop:
        return False


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", nargs="?", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--replies", type=int, default=96, help="in each arm")
    parser.add_argument("--tokens", type=int, default=96)
    args = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    vocabulary = llguidance.hf.from_tokenizer(tokenizer, n_vocab=model.config.vocab_size)
    count = args.replies // len(PROBLEMS)
    for arm in ("without the grammar", "with the grammar"):
        tally = Counter(replies=0, finished=0, parse=0, valid=0)
        for problem in map(find_problem, PROBLEMS):
            chat = [{"role": "user", "content": prompt_for(problem, "certificate").text()}]
            prompt = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
            line, matchers = f"problem {problem}\n", []
            if arm == "with the grammar":
                matcher = llguidance.LLMatcher(vocabulary, llguidance_grammar(problem, fenced=True))
                if not matcher.consume_tokens(vocabulary.tokenize_str(f"```cert\n{line}")):
                    raise RuntimeError(matcher.get_error())
                matchers = [matcher.deep_copy() for _ in range(count)]
            with torch.inference_mode():
                begun = f"{prompt}```cert\n{line}"
                replies = sample(model, tokenizer, begun, matchers, count, args.tokens)
            tally.update(replies=count, finished=len(replies))
            for reply in replies:
                valid = certlang.check(line + reply, problem, budget=2).valid
                tally.update(parse=int(parses(line + reply)), valid=int(valid))
        print(f"{arm}: {dict(tally)}", flush=True)


if __name__ == "__main__":
    main()
