FROM debian:trixie-slim

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates curl git jq less make nodejs npm procps ripgrep unzip \
      python3 python-is-python3 python3-pip python3-venv python3-pytest python3-matplotlib python3-pandas \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 --create-home --shell /bin/bash agent

# Commands are not root, so global installs go to the session's home volume.
ENV PIP_BREAK_SYSTEM_PACKAGES=1 NPM_CONFIG_PREFIX=/home/agent/.local
