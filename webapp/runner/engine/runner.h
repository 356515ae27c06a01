// The job runner: it makes clusters what Postgres says they should be.
#pragma once

#include "base/settings.h"

// Runs until SIGTERM, and gives the exit code. It outlasts Postgres being away.
int runner_main(const Settings *settings);
