# Two models on the olympiad's combinatorics:  certlang run examples/run.yaml
# Keys come from OPENAI_API_KEY. Add --dry-run to see the prompts first.
models:
  - name: openai:gpt-4o
    sampling: {max_tokens: 16000, temperature: 0.7}   # for this model alone
  - openai:o3-mini--high        # the suffix sets the reasoning effort

suite: olympiad
tags: [Combinatorics]
variations: 4
style: certificate              # or boxed, as MathConstruct asks, or json

sampling:
  max_tokens: 64000             # reasoning included
feedback:
  rounds: 2                     # after an answer that cannot be read
checks: 0                       # calls of the checker as a tool
code:
  runs: 0                       # Python in Docker

concurrency: 8
request_timeout: 900
output: runs/example
prices:                         # dollars for a million tokens; check them with your provider
  gpt-4o: {input: 2.5, cached: 1.25, output: 10}
  o3-mini: {input: 1.1, cached: 0.55, output: 4.4}
