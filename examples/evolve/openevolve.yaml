# openevolve-run initial.py evaluate.py --config openevolve.yaml --primary-model MODEL
max_iterations: 100
diff_based_evolution: false
prompt:
  system_message: >
    Improve run_packing. It returns the centres and the radii of 26 discs that lie in the unit
    square and do not overlap. The sum of the radii should be as large as you can make it.
evaluator:
  timeout: 180
  cascade_evaluation: false
