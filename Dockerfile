# docker build --target cpu -t footfall:cpu .      or, the default,      --target gpu -t footfall:gpu
FROM python:3.11-slim-bookworm AS source
ENV PIP_NO_CACHE_DIR=1 ORT_DISABLE_TELEMETRY=1
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY client client
COPY server server
COPY models models

# Only this stage has PyTorch, or needs a model hub.
FROM source AS detector
RUN python -m venv /opt/convert && /opt/convert/bin/pip install --constraint constraints.txt '.[cpu,models]'
RUN /opt/convert/bin/footfall model import facebook/detr-resnet-50 --out /opt/models/detr-resnet-50

FROM source AS install-cpu
RUN python -m venv /opt/footfall && /opt/footfall/bin/pip install --constraint constraints.txt '.[cpu]'

FROM source AS install-gpu
RUN python -m venv /opt/footfall && /opt/footfall/bin/pip install --constraint constraints.txt '.[gpu]'

FROM python:3.11-slim-bookworm AS runtime
# /cache is the one place that is written to: compiled trackers, and TensorRT's engines.
RUN install -d -o 10001 -g 10001 /cache
ENV PATH=/opt/footfall/bin:$PATH \
    ORT_DISABLE_TELEMETRY=1 \
    FOOTFALL_MODELS=/opt/models \
    FOOTFALL_LISTEN=0.0.0.0:50051 \
    FOOTFALL_HTTP=0.0.0.0:9464 \
    NUMBA_CACHE_DIR=/cache/numba \
    XDG_CACHE_HOME=/cache
COPY --from=detector /opt/models /opt/models
USER 10001:10001
WORKDIR /
VOLUME /cache
EXPOSE 50051 9464
HEALTHCHECK --interval=15s --timeout=5s --start-period=180s CMD ["python", "-m", "footfall_server.probe"]
ENTRYPOINT ["footfall"]
CMD ["serve"]

FROM runtime AS cpu
COPY --from=install-cpu /opt/footfall /opt/footfall

# CUDA and cuDNN come as wheels. The host gives the driver, through the NVIDIA Container Toolkit.
FROM runtime AS gpu
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility FOOTFALL_DEVICE=cuda
COPY --from=install-gpu /opt/footfall /opt/footfall
