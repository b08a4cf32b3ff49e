"""Asks the validation layers about many pipelines on one device.

Arguments: the folder of layers.py, its environment, the profile to write, and the features to turn off.
Each line of the input names a pipeline's files.
Each line of the output is the first error, null, or false for no verdict.
"""

import json
import sys
from pathlib import Path

tools, prefix, profile, *off = sys.argv[1:]
sys.path.insert(0, tools)
from layers import Lavapipe, Layers, NoVerdict  # noqa: E402

lavapipe = Lavapipe(Path(prefix).resolve())
device = lavapipe.device(4, off)
Path(profile).write_text(device.profile())
layers = Layers(lavapipe, device)
for line in sys.stdin:
    try:
        verdict = layers.check([Path(name) for name in json.loads(line)], {})
        print(json.dumps(False if verdict["other"] else next(iter(verdict["errors"]), None)))
    except NoVerdict:
        print("false")
        layers = Layers(lavapipe, device)
layers.close()
