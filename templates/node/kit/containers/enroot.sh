#!/bin/sh
exec /usr/bin/python3 -IS /var/lib/drover/kit/container.py --enroot "$@"
