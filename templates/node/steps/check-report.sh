#!/bin/bash
# Prints what a job of an active check has left on this node, if anything.
report=/run/drover-checks/$(<name)
[[ ! -f $report ]] || cat "$report"
