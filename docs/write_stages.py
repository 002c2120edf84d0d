"""write_stages.py: draws the diagram in sql/README.md from the graph of steps."""

import re
from collections import Counter, defaultdict

from vladdb.engine.steps import all_steps
from vladdb.paths import SQL, STAGES

PAGE = SQL / "README.md"
DIAGRAM = r"(?s)```mermaid\n.*?```"


def diagram() -> str:
    """An arrow for each stage that another reads, unless a path of other arrows already joins the two."""
    steps = all_steps()
    reads, behind = defaultdict(set), defaultdict(set)
    for step in steps.values():
        reads[step.stage] |= {steps[table].stage for table in step.reads if table in steps} - {step.stage}
    for stage in STAGES:
        behind[stage] = {earlier for read in reads[stage] for earlier in reads[read] | behind[read]}
    in_python = Counter(step.stage for step in steps.values() if callable(step.source))
    lines = [f'{stage}["{folder}{" (with Python)" * (stage in in_python)}"]' for stage, folder in STAGES.items()]
    lines += [f"{read} --> {stage}" for stage in STAGES for read in STAGES if read in reads[stage] - behind[stage]]
    return "```mermaid\nflowchart LR\n" + "".join(f"    {line}\n" for line in lines) + "```"


if __name__ == "__main__":
    PAGE.write_text(re.sub(DIAGRAM, diagram(), PAGE.read_text(encoding="utf-8")), encoding="utf-8")
