#!/bin/sh
# Runs the node's own boot script, once a boot. Provisioning puts it there to restore the firewall and the services.
s6-svc -O /run/service/boot
[ ! -x /var/lib/drover/boot ] || exec /var/lib/drover/boot
