"""Reads `cargo metadata`, and prints the licence of each crate that goes into the binary."""

import json
import sys
from pathlib import Path

metadata = json.load(sys.stdin)
packages = {package["id"]: package for package in metadata["packages"]}
nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}

linked: set[str] = set()
pending: list[str] = [metadata["resolve"]["root"]]
while pending:
    for dependency in nodes[pending.pop()]["deps"]:
        is_linked = any(kind["kind"] is None for kind in dependency["dep_kinds"])
        if is_linked and dependency["pkg"] not in linked:
            linked.add(dependency["pkg"])
            pending.append(dependency["pkg"])

for package in (packages[key] for key in sorted(linked)):
    print(f"==== {package['name']} {package['version']}: {package['license']}\n")
    for file in sorted(Path(package["manifest_path"]).parent.iterdir()):
        if file.is_file() and file.name.upper().startswith(("LICEN", "COPY", "NOTICE")):
            print(file.read_text(errors="replace"))
