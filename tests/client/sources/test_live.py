import json
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import pytest

from benchmarks.service.fleet import free_address, running, wait_for_port
from footfall.errors import InputError
from footfall.images import encode_jpeg
from footfall.sources import live_camera
from footfall.sources.live import Aligner, LiveCameras
from footfall.sources.live_camera import CaptureClock, label_of
from tests.server.service.wire import eventually
from tests.toys import picture, write_video

SECRET = "s3cr@t%21x"


def test_frames_are_aligned_by_time_newest_first_and_never_given_twice():
    aligner = Aligner(["a", "b", "absent"], tolerance_s=0.05, deadline_s=0.1)
    for camera, time_s in ("a", 1.0), ("a", 1.1), ("a", 1.2), ("b", 1.02), ("b", 1.12):
        aligner.put(camera, time_s, time_s)
    assert aligner.take() == (1.12, {"a": 1.1, "b": 1.12})
    assert aligner.take() == (1.2, {"a": 1.2})
    aligner.put("a", 2.0, 2.0)
    aligner.put("b", 1.3, 1.3)
    assert aligner.take() == (2.0, {"a": 2.0})
    assert aligner.unused == 3
    aligner.close()
    assert aligner.take() is None


def test_a_cameras_own_clock_and_network_jitter_do_not_matter():
    clock = CaptureClock()
    times_s = [
        clock.time_s(7000 + step / 10, 50 + step / 10 + delay_s)
        for step, delay_s in enumerate([0, 0.3, 0.2, 0.1, 0])
    ]
    assert times_s == pytest.approx([50, 50.1, 50.2, 50.3, 50.4], abs=0.002)


@pytest.mark.parametrize(
    "address",
    [
        f"rtsp://me:{SECRET}@cam:554/a",
        "rtsp://me:s3/cr@cam/a",
        "http://cam/v?key=s3cr",
        "http://cam/?u=a@s3cr",
    ],
)
def test_a_label_holds_no_secret(address):
    assert "s3" not in label_of(address)


def test_other_protocols_are_refused():
    with pytest.raises(InputError, match="starts with rtsp"):
        LiveCameras({"": "file:///etc/hostname"})


@contextmanager
def mjpeg_camera(stall):
    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            jpeg = encode_jpeg(picture((10, 10))[..., ::-1])
            with suppress(OSError):
                while not closed.wait(0.03):
                    if not stall.is_set():
                        self.wfile.write(
                            b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"
                            % (len(jpeg), jpeg)
                        )

        def log_message(self, *_):
            pass

    closed = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/video"
        closed.set()
        server.shutdown()


def test_a_dead_camera_and_one_that_stalls_hold_up_no_other(monkeypatch, caplog):
    monkeypatch.setattr(live_camera, "TIMEOUTS_S", (3.0, 0.5))
    stall = threading.Event()
    with (
        mjpeg_camera(threading.Event()) as good,
        mjpeg_camera(stall) as flaky,
        socket.create_server(("127.0.0.1", 0)) as mute,
    ):
        dead = f"rtsp://me:{SECRET}@127.0.0.1:{mute.getsockname()[1]}/a"
        with closing(LiveCameras({"good": good, "flaky": flaky, "dead": dead})) as cameras:
            sets = (set(capture.content) for capture in cameras)
            assert {"good", "flaky"} in islice(sets, 300)
            stall.set()
            assert any(next(sets) == {"good"} and "camera flaky" in caplog.text for _ in range(300))
            assert all(names == {"good"} for names in islice(sets, 5))
            stall.clear()
            assert {"good", "flaky"} in islice(sets, 300)
            eventually(lambda: "camera dead" in caplog.text)
    assert "s3cr" not in caplog.text


def test_track_follows_an_rtsp_camera_through_an_outage_and_shows_no_password(program, server, tmp_path):
    address, clip = free_address(), write_video(tmp_path / "clip.mp4", [picture((10, 10))] * 10)
    user = {"user": "me", "pass": "s3cr@t!x", "permissions": [{"action": "publish"}, {"action": "read"}]}
    settings = dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False) | {
        "rtspTransports": ["tcp"],
        "logLevel": "error",
    }
    settings |= {"rtspAddress": address, "authInternalUsers": [user], "paths": {"door": None}}
    (tmp_path / "rtsp.yml").write_text(json.dumps(settings))
    url, out = f"rtsp://me:{SECRET}@{address}/door", tmp_path / "live.2.jsonl"
    (tmp_path / "live.jsonl").write_text("an earlier run")

    def results():
        return [json.loads(line) for line in out.read_text().split("\n")[:-1]] if out.exists() else []

    with ExitStack() as stack:
        stack.enter_context(running(program("mediamtx"), tmp_path / "rtsp.yml", cwd=tmp_path))
        wait_for_port(address)
        command = (
            sys.executable,
            "-m",
            "footfall",
            "track",
            url,
            f"--server={server.address}",
            "--out=live.jsonl",
            "--checkpoint=door",
        )
        gateway = stack.enter_context(running(*command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        for _ in range(2):
            wanted = len(results()) + 8
            publish = (
                "-v",
                "quiet",
                "-re",
                "-stream_loop",
                -1,
                "-i",
                clip,
                "-c",
                "copy",
                "-f",
                "rtsp",
                "-rtsp_transport",
                "tcp",
            )
            with running(program("ffmpeg"), "-nostdin", *publish, url):
                eventually(lambda wanted=wanted: len(results()) >= wanted, 60)
        gateway.send_signal(signal.SIGTERM)
        log = gateway.communicate(timeout=20)[1]
    assert gateway.returncode == 0, log
    assert "is back" in log
    assert "s3cr" not in log + out.read_text()
    assert all(len(result["tracks"]) == 1 for result in results() if "drop" not in result)
    assert results()[-1]["time_s"] == pytest.approx(time.time(), abs=30)
    assert (tmp_path / "live.jsonl").read_text() == "an earlier run"


@pytest.mark.parametrize("command", [["adapt", "--out=x"], ["site", "check", "a.toml"], ["track", "a.mp4"]])
def test_no_refusal_repeats_a_password(footfall, command):
    assert "s3cr" not in footfall(*command, f"rtsp://me:{SECRET}@127.0.0.1:1/a", ok=False)
