"""Models and their answers: prompts, runs, grading and reports."""
