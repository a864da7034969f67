# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a well server raises nothing, and a troubled one everything
    interval: 1m
    input_series:
      - {series: 'up{job="footfall",instance="well"}', values: 1x10}
      - {series: 'footfall_ready{instance="well"}', values: 1x10}
      - {series: 'footfall_model_info{instance="well",model="m",device="cpu"}', values: 1x10}
      - {series: 'footfall_build_info{instance="well",runtime="cpu"}', values: 1x10}
      - {series: 'footfall_camera_last_frame_timestamp_seconds{stream="well",camera="a"}', values: 0+60x10}
      - {series: 'footfall_frame_sets_received_total{instance="well"}', values: 0+100x10}
      - {series: 'footfall_frame_sets_total{instance="well"}', values: 0+98x10}
      - {series: 'footfall_drops_total{instance="well"}', values: 0+2x10}
      - {series: 'footfall_latency_seconds_bucket{instance="well",stage="total",le="0.5"}', values: 0+98x10}
      - {series: 'footfall_latency_seconds_bucket{instance="well",stage="total",le="+Inf"}', values: 0+98x10}
      - {series: 'footfall_camera_suspect{stream="well",camera="a"}', values: 0x8 1 0}

      - {series: 'footfall_ready{instance="ill"}', values: 0x10}
      - {series: 'footfall_model_info{instance="ill",model="m",device="cpu"}', values: 1x10}
      - {series: 'footfall_build_info{instance="ill",runtime="gpu"}', values: 1x10}
      - {series: 'footfall_camera_last_frame_timestamp_seconds{stream="ill",camera="b"}', values: 0 60 stale}
      - {series: 'footfall_frame_sets_received_total{instance="ill"}', values: 0+100x10}
      - {series: 'footfall_frame_sets_total{instance="ill"}', values: 0x10}
      - {series: 'footfall_drops_total{instance="ill"}', values: 0+100x10}
      - {series: 'footfall_latency_seconds_bucket{instance="ill",stage="total",le="1.0"}', values: 0+5x10}
      - {series: 'footfall_latency_seconds_bucket{instance="ill",stage="total",le="2.5"}', values: 0+9x10}
      - {series: 'footfall_latency_seconds_bucket{instance="ill",stage="total",le="+Inf"}', values: 0+9x10}
      - {series: 'footfall_camera_suspect{stream="ill",camera="b"}', values: 1x10}
    promql_expr_test:
      - expr: count by (alertname, instance, stream) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="FootfallDown",instance="ill"}', value: 1}
          - {labels: '{alertname="FootfallOnCpu",instance="ill"}', value: 1}
          - {labels: '{alertname="FootfallCameraSilent",stream="ill"}', value: 1}
          - {labels: '{alertname="FootfallDrops",instance="ill"}', value: 1}
          - {labels: '{alertname="FootfallTracksNothing",instance="ill"}', value: 1}
          - {labels: '{alertname="FootfallSlow",instance="ill"}', value: 1}
          - {labels: '{alertname="FootfallCamerasDisagree",stream="ill"}', value: 1}
