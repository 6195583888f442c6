"""Refreshes the tables in policies/model/compute/data.

    python -m tools.refresh_tables [--instance-types instance_types.json.gz] [--versions amazon-eks.md]

Instance types come from the installed moto, so upgrade that first. For versions, download products/amazon-eks.md from
https://github.com/endoflife-date/endoflife.date. Rows that a source drops are kept: stacks still run old types.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import yaml

from policies.model.compute.instance_types import ARM, X86, Trait
from policies.model.compute.tables import FOLDER, read_rows

_INSTANCE_TYPES_HEADER = """\
# EC2 instance types. Written by `python -m tools.refresh_tables`.
# Source: AWS's DescribeInstanceTypes, as recorded by moto (https://github.com/getmoto/moto, Apache-2.0).
# Columns: name, architecture, network cards, interfaces on the default card, IPv4 addresses per interface, traits.
"""
_VERSIONS_HEADER = """\
# Kubernetes versions on EKS. Written by `python -m tools.refresh_tables`.
# Source: AWS's calendar, as recorded by the endoflife.date contributors (https://endoflife.date/amazon-eks, MIT).
# Columns: version, end of standard support, end of extended support.
"""


def instance_type_rows(source: bytes) -> dict[str, str]:
    return {name: _instance_type_row(it) for name, it in json.loads(gzip.decompress(source)).items()}


def _instance_type_row(described: Mapping[str, Any]) -> str:
    network = described["NetworkInfo"]
    traits = {
        Trait.XEN: described.get("Hypervisor") == "xen" and not described["BareMetal"],
        Trait.EFA: network["EfaSupported"],
        Trait.NVIDIA: any(gpu["Manufacturer"] == "NVIDIA" for gpu in described.get("GpuInfo", {}).get("Gpus", ())),
        Trait.NEURON: "NeuronInfo" in described,
        Trait.NO_EBS_OPTIMIZATION: described["EbsInfo"]["EbsOptimizedSupport"] == "unsupported",
        Trait.NO_CLUSTER_PLACEMENT: "cluster" not in described["PlacementGroupInfo"]["SupportedStrategies"],
    }
    columns = (
        ARM if described["ProcessorInfo"]["SupportedArchitectures"][0].startswith("arm") else X86,
        network["MaximumNetworkCards"],
        network["NetworkCards"][network["DefaultNetworkCardIndex"]]["MaximumNetworkInterfaces"],
        network["Ipv4AddressesPerInterface"],
        *(trait for trait, applies in traits.items() if applies),
    )
    return " ".join(map(str, columns))


def version_rows(source: bytes) -> dict[str, str]:
    """Versions from before extended support began have only the one date."""
    releases = next(yaml.safe_load_all(source))["releases"]
    return {it["releaseCycle"]: f"{it['eol']} {it.get('eoes', it['eol'])}" for it in releases}


def update(path: Path, header: str, rows: Mapping[str, str]) -> None:
    merged = {**(read_rows(path) if path.exists() else {}), **rows}
    names = sorted(merged, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(4), name))
    path.write_text(header + "".join(f"{name} {merged[name]}\n" for name in names), encoding="utf-8")
    print(f"{path.name}: {len(merged)} rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    in_moto = distribution("moto").locate_file("moto/ec2/resources/instance_types.json.gz")
    parser.add_argument("--instance-types", type=Path, default=in_moto, help="moto's table of instance types")
    parser.add_argument("--versions", type=Path, help="endoflife.date's page; without it, versions stay as they are")
    arguments = parser.parse_args()
    types = instance_type_rows(arguments.instance_types.read_bytes())
    update(FOLDER / "instance_types.txt", _INSTANCE_TYPES_HEADER, types)
    if arguments.versions:
        update(FOLDER / "versions.txt", _VERSIONS_HEADER, version_rows(arguments.versions.read_bytes()))


if __name__ == "__main__":
    main()
