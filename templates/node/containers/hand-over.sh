#!/bin/bash
# Prints this node's build of the plugin, which spares other nodes of its image the compiler.
cd /var/lib/drover/plugin && echo "stamp: $(base64 --wrap=0 stamp)" && echo "build: $(base64 --wrap=0 containers.so)"
