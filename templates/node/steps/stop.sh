#!/bin/bash
# To come this far, enter.sh has ended what a cancelled step still ran on this node. That is all there is to do.
