"""Makes the findings in a folder into ones seen in the DAG, and moves "gpu" to amdgcn."""

import json
import pathlib
import subprocess
import sys

targets = subprocess.check_output(["iselfuzz", "targets", "--json"]).splitlines()
amdgcn = next(each for each in map(json.loads, targets) if each["name"] == "amdgcn")
for path in pathlib.Path(sys.argv[1]).glob("*/finding.json"):
    record = json.loads(path.read_text())
    for case in record["original"], record["reduced"]:
        case.update({"executed": 0, "pass": "dag-combine"})
        if path.parent.name == "gpu":
            case["target"] = amdgcn
    path.write_text(json.dumps(record))
