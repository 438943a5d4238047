FROM python:3.12-slim

# Machine code is kept per processor type. Compiling for a baseline that any x86-64 server of the
# last decade has (use "generic" on Arm) lets the image start at once wherever it runs.
ARG CPU=x86-64-v3
ENV NUMBA_CPU_NAME=$CPU \
    NUMBA_CPU_FEATURES="" \
    NUMBA_CACHE_DIR=/var/cache/forestlab \
    FORESTLAB_HOST=0.0.0.0 \
    FORESTLAB_PORT=8000 \
    FORESTLAB_DATA_DIR=/data

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --uid 10001 --create-home forestlab \
    && install -d -o forestlab /data /var/cache/forestlab

USER forestlab
WORKDIR /home/forestlab
RUN forestlab compile

VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s --timeout=5s CMD \
    python -c "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"FORESTLAB_PORT\"]}/healthz')"
CMD ["forestlab", "serve"]
