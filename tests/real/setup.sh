#!/usr/bin/env bash
# Installs llama.cpp, Ollama, LiteLLM, actionlint, a JUnit parser and a small model into the folder $1.
set -euo pipefail
bash "$(dirname "$0")/clients/setup.sh" "$1"
mkdir -p "$1" && cd "$1"

conda() { [[ -d $1/bin ]] || micromamba create -qy -p "$PWD/$1" -c conda-forge "${@:2}"; }
conda llama 'llama.cpp=9222=cpu*'
conda ollama 'ollama=0.15.1=cpu*'
conda actionlint actionlint
if [[ ! -x python/bin/junitparser ]]; then
  python3 -m venv python
  python/bin/pip install -q huggingface_hub junitparser
fi
# pip takes minutes over LiteLLM's dependencies, and uv seconds.
conda uv uv
if [[ ! -x litellm/bin/litellm ]]; then
  python3 -m venv --clear --without-pip litellm
  uv/bin/uv pip install -q --python litellm 'litellm[proxy]==1.116.0'
fi

[[ -f smol.gguf ]] && exit
work=$(mktemp -d "$PWD/import.XXXXXX")
# The timeout of decades that some mirrors advise overflows in the client's sockets.
HF_HUB_ETAG_TIMEOUT=3600 python/bin/hf download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir "$work/weights" >/dev/null
# llama.cpp's package has no converter, but importing into Ollama leaves a GGUF behind as its largest blob.
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
export HOME=$work OLLAMA_HOST=127.0.0.1:$port
ollama/bin/ollama serve >"$work/log" 2>&1 &
server=$!
trap '[[ -f smol.gguf ]] || tail "$work/log"; kill "$server"; wait; rm -rf "$work"' EXIT
curl -s --noproxy '*' --retry 30 --retry-connrefused --retry-delay 1 "$OLLAMA_HOST" >/dev/null
echo 'FROM ./weights' >"$work/Modelfile"
ollama/bin/ollama create smol -f "$work/Modelfile" >>"$work/log" 2>&1
blob=$(find "$work/.ollama/models/blobs" -type f -printf '%s %p\n' | sort -n | tail -n 1 | cut -d ' ' -f 2-)
llama/bin/llama-quantize "$blob" "$work/smol.gguf" Q8_0 2 >>"$work/log" 2>&1
mv "$work/smol.gguf" .
