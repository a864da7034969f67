"""Everything that is meant for a GPU, in one command. It needs no data, and also runs on a CPU."""

import typer

from benchmarks.grace import gpu as grace
from benchmarks.tiles import gigapixel
from footfall_server.detection.devices import Device


def main(device: Device = Device.AUTO) -> None:
    gigapixel.main(device=device)
    grace.main(device=device)


if __name__ == "__main__":
    typer.run(main)
