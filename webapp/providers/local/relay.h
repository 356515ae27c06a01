// Bytes between two sockets.
#pragma once

// Copies both ways, passing on a half-close, until both directions are done, one breaks, or `stop` is readable.
void relay_run(int left, int right, int stop);
