#!/bin/bash
# Says where this node takes the controller and the login node to be.
awk '$2 == "controller" || $2 == "login" { print $2 ": " $1 }' /var/lib/drover/hosts
