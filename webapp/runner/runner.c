#include "runner/runner.h"

#include <unistd.h>

int runner_main(const Settings *settings) {
    (void)settings;
    pause();
    return 0;
}
