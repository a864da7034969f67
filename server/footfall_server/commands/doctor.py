"""`footfall doctor`."""

from collections.abc import Iterator
from importlib.metadata import packages_distributions
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.errors import FootfallError
from footfall_server.commands.options import DeviceOption
from footfall_server.detection.devices import Device

if TYPE_CHECKING:
    from footfall_server.detection.models import Model

Finding = tuple[bool, str]


def doctor(
    model: Annotated[
        list[str] | None,
        typer.Option(help="A package to check; repeat it for several. Default: all installed."),
    ] = None,
    device: DeviceOption = Device.AUTO,
) -> None:
    """Check this host: the provider, node placement, fp16 against fp32, and speed."""
    healthy = True
    for passed, text in _findings(model, device):
        print(f"{'ok  ' if passed else 'FAIL'}  {text}", flush=True)
        healthy &= passed
    raise typer.Exit(0 if healthy else 1)


def _findings(names: list[str] | None, device: Device) -> Iterator[Finding]:
    import onnxruntime as ort

    from footfall_server.detection.catalog import find_package, installed_folders
    from footfall_server.detection.models import load_model
    from footfall_server.detection.runtime import usable_cores

    providers = ", ".join(name.removesuffix("ExecutionProvider") for name in ort.get_available_providers())
    yield True, f"ONNX Runtime {ort.__version__} with {providers}; {usable_cores()} cores"
    owners = packages_distributions()
    for module in ("onnxruntime", "cv2"):
        if len(set(owners.get(module, []))) > 1:
            yield (
                False,
                f"{' and '.join(owners[module])} overwrite each other: uninstall all, then install one",
            )
    for name in names or map(str, installed_folders()):
        try:
            model = load_model(find_package(name), device)
            model.warm_up()
            for passed, text in _examine(model):
                yield passed, f"{model.name}: {text}"
        except FootfallError as error:
            yield False, str(error)


def _examine(model: "Model") -> Iterator[Finding]:
    from footfall_server import diagnosis
    from footfall_server.detection.runtime import CPU

    yield True, f"runs on {model.device} in {model.precision}"
    placement = diagnosis.node_placement(model)
    counts = ", ".join(f"{nodes.total()} on {provider}" for provider, nodes in placement.items())
    strays = set() if model.device is Device.CPU else set(placement.get(CPU, ())) - diagnosis.SHAPE_OPERATORS
    yield (
        not strays,
        f"nodes: {counts}" + (f"; {', '.join(sorted(strays))} fell back to the CPU" if strays else ""),
    )
    if "fp16" in model.package.manifest.precisions:
        error, limit = diagnosis.precision_error(model, "fp16"), diagnosis.MAX_FP16_ERROR
        yield (
            error <= limit,
            f"fp16 differs from fp32 by at most {error:.4f} (limit {limit})",
        )
    seconds = diagnosis.run_time_s(model)
    batch, height, width, _ = model.image_shapes[0]
    yield True, f"{seconds * 1000:.1f} ms for {batch} × {width}×{height}, {1 / seconds:.1f} runs a second"
