FROM node:24-bookworm-slim AS node

FROM python:3.11-slim-bookworm AS base
ENV PATH=/opt/countersign/venv/bin:$PATH

FROM base AS build
COPY --from=node /usr/local/bin /opt/node/bin
COPY --from=node /usr/local/lib/node_modules /opt/node/lib/node_modules
ENV PATH=$PATH:/opt/node/bin \
    UV_COMPILE_BYTECODE=1 \
    UV_NO_CACHE=1 \
    VIRTUAL_ENV=/opt/countersign/venv
WORKDIR /src

# The dependencies change least, so they come first. As a constraint, the lock pins them without its test tools.
COPY scripts/uv.sh scripts/
COPY pyproject.toml requirements.lock ./
RUN sh scripts/uv.sh venv --no-project "$VIRTUAL_ENV" \
    && sh scripts/uv.sh pip install --requirements pyproject.toml --constraints requirements.lock

# Building the package builds the console.
COPY . .
RUN sh scripts/uv.sh pip install --no-deps .
RUN COUNTERSIGN_CACHE=/opt/countersign python -c "from countersign.integrations.embedder import Embedder; Embedder.load()" \
    && chmod -R a+rX /opt/countersign

FROM base
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --user-group --create-home countersign \
    && install -d -o countersign -g countersign -m 700 /var/lib/countersign /roles/investigate /roles/execute
COPY --from=build /opt/countersign /opt/countersign
COPY --chmod=755 deploy/bin/ /usr/local/bin/
ENV COUNTERSIGN_HOME=/var/lib/countersign \
    COUNTERSIGN_MODELS_DIR=/opt/countersign/models \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /home/countersign
EXPOSE 8000
CMD ["countersign", "serve", "--host", "0.0.0.0"]
