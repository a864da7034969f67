import subprocess
import sys

import pytest


def run_without(modules, *arguments):
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({modules!r})); from footfall.cli import main; main()"
    )
    return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)


def test_help_lists_every_command_and_loads_nothing_slow():
    done = run_without(["numpy", "cv2", "av", "grpc", "pydantic", "numba", "onnxruntime", "torch"], "--help")
    assert done.returncode == 0, done.stderr
    for command in ("track", "serve", "demo", "doctor", "eval", "site", "model", "train"):
        assert f" {command} " in done.stdout


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("onnxruntime", ["serve"], "`cpu` extra"),
        ("torch", ["model", "import", "a/b", "--out={}"], "`models` extra"),
    ],
)
def test_a_missing_extra_is_named(tmp_path, module, arguments, extra):
    done = run_without([module], *(argument.format(tmp_path / "new") for argument in arguments))
    assert done.returncode == 1
    assert extra in done.stderr
