#!/bin/sh
exec /var/lib/drover/kit/container.py --enroot "$@"
