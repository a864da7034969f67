"""Putting a camera into a site file, while its comments and everything else in it stay."""

from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from footfall.errors import InputError
from footfall.files.whole import write_whole
from footfall.site.camera import Camera
from footfall.site.model import Floor, Site


def put_camera(path: Path, camera: Camera, floor: Floor | None, default_floor: Floor | None) -> Site:
    """`floor` replaces the file's; `default_floor` serves a file that has none."""
    text = path.read_text(encoding="utf-8-sig") if path.exists() else "format_version = 1\n"
    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    if floor or "floor" not in document:
        if not (floor := floor or default_floor):
            raise InputError(f"{path} has no floor yet: give it with --floor")
        document.setdefault("floor", tomlkit.table()).update(floor.model_dump())
    cameras = document.setdefault("cameras", tomlkit.aot())
    if not isinstance(cameras, list) or not all(isinstance(entry, dict) for entry in cameras):
        raise InputError(f"{path} is not a site file: its cameras are not tables")
    fields = camera.model_dump()
    fields["lens"] = lens = tomlkit.inline_table()
    lens.update(camera.lens.model_dump())
    if old := next((entry for entry in cameras if entry.get("name") == camera.name), None):
        old.update(fields)
    else:
        cameras.append(fields)
    site = Site.from_toml(text := tomlkit.dumps(document), str(path))
    write_whole(path, text.encode())
    return site
