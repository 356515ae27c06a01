#!/bin/bash
# Resumes those of the workers that Drover drained for the given reason.
# shellcheck source=../kit/drain.sh
. kit/drain.sh

lift workers "$(<reason)"
