# shellcheck shell=bash
# The part of simulate-gpu-fault that spoils active checks. check-tools.sh looks for these marks.
[[ "$1 ${2:-}" =~ ^(slow\ (nvlink|network|dcgm)|fail\ (dcgm[123]|nccl|rdma))$ ]] || usage
mark "check-$1-$2" "${3:-}"
