"""Runs the freerun command on real files, and compares with the tables in their SOURCES.md.

Usage: real_files.py FREERUN SAMPLES
"""

import json
import subprocess
import sys
from pathlib import Path

FREERUN, SAMPLES = sys.argv[1], Path(sys.argv[2])
COMPRESSIONS = ["draco", "meshopt"]


def freerun(*arguments):
    return subprocess.run([FREERUN, *map(str, arguments), "--json"], capture_output=True, text=True)


def result(*arguments):
    run = freerun(*arguments)
    assert run.returncode == 0, f"{arguments}: {run.stdout}{run.stderr}"
    return json.loads(run.stdout)


def table(folder):
    """The rows of the first table in a folder's SOURCES.md."""
    text = (folder / "SOURCES.md").read_text(encoding="utf-8")
    lines = text[text.index("\n|") + 1 :].split("\n\n")[0].splitlines()
    names, _, *rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return [dict(zip(names, row)) for row in rows]


def expected_samples(folder):
    """The triangles, min and max of each file that the table lists."""
    expected, corners = {}, {}
    for row in table(folder):
        for key in ["Min", "Max"]:
            if row[key].endswith("(all)"):
                corners[key] = [float(row[key].split()[0])] * 3
            elif row[key] != "same":
                corners[key] = [float(number) for number in row[key].split(",")]
        [path] = folder.glob(row["File"].removesuffix(" *").replace("...", "*"))
        expected[path] = (int(row["Triangles"]), corners["Min"], corners["Max"])
    for derived, source in [("OrientationTest*", "OrientationTest.glb"), ("Box*.gltf", "Box With Spaces/Box With Spaces.gltf")]:
        expected |= dict.fromkeys(folder.glob(f"derived/{derived}"), expected[folder / source])
    return expected


def check_sample(path, triangles, low, high):
    for compression in COMPRESSIONS:
        if compression in path.name.lower():
            run = freerun("level", path)
            cause = run.stderr.replace(str(path), "").lower()
            assert run.returncode == 1 and compression in cause, f"{path}: {run.stderr}"
            return
    level = result("level", path)
    errors = [abs(a - b) for a, b in zip(level["min"] + level["max"], low + high)]
    assert level["triangles"] == triangles and max(errors) < 1e-3, f"{path}: {level}"


def check_level(path, triangles, spawn):
    level = result("level", path)
    assert level["triangles"] == triangles and not level["warnings"], f"{path}: {level}"
    assert result("bench", path, "--spawn", spawn, "--rounds", 1)["ns_per_tick"] > 0


for path, expected in expected_samples(SAMPLES / "gltf-samples").items():
    check_sample(path, *expected)
    print(f"sample {path.name} ... ok")
for row in table(SAMPLES / "levels"):
    check_level(SAMPLES / "levels" / row["File"], int(row["Triangles"].replace(",", "")), row["Spawn (feet)"])
    print(f"level {row['File']} ... ok")
