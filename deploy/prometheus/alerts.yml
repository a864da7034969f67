groups:
  - name: footfall
    rules:
      - alert: FootfallDown
        expr: up{job="footfall"} == 0 or footfall_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is down, or a model keeps failing."
      - alert: FootfallOnCpu
        expr: footfall_model_info{device="cpu"} and on (instance) footfall_build_info{runtime="gpu"}
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.model }} runs on the CPU of a GPU install."
      # The maximum outlasts the stream, whose series end when it does.
      - alert: FootfallCameraSilent
        expr: time() - max by (stream, camera) (max_over_time(footfall_camera_last_frame_timestamp_seconds[1h])) > 30
        labels: {severity: warning}
        annotations:
          summary: "Camera {{ $labels.camera }} of {{ $labels.stream }} gives no usable frames."
      - alert: FootfallDrops
        expr: sum by (instance) (rate(footfall_drops_total[2m])) > 0.1 * sum by (instance) (rate(footfall_frame_sets_received_total[2m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} drops over a tenth of its frame sets."
      - alert: FootfallTracksNothing
        expr: sum by (instance) (rate(footfall_frame_sets_total[1m])) == 0 and sum by (instance) (rate(footfall_drops_total[1m])) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} drops every frame set."
      - alert: FootfallSlow
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(footfall_latency_seconds_bucket{stage="total"}[2m]))) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "On {{ $labels.instance }}, one frame set in a hundred takes over a second."
      - alert: FootfallCamerasDisagree
        expr: avg_over_time(footfall_camera_suspect[5m]) > 0.5
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Camera {{ $labels.camera }} of {{ $labels.stream }} seems to have been knocked."
