#include "providers/local/relay.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/socket.h>

enum {
    CHUNK = 64 * 1024
};

typedef struct {
    int from;
    int to;
    bool done;
    size_t sent;
    size_t size;
    char data[CHUNK];
} Direction;

static struct pollfd awaited(const Direction *direction) {
    if (direction->sent < direction->size)
        return (struct pollfd){.fd = direction->to, .events = POLLOUT};
    return (struct pollfd){.fd = direction->done ? -1 : direction->from, .events = POLLIN};
}

// False when the connection is broken.
static bool advance(Direction *direction) {
    if (direction->sent == direction->size) {
        ssize_t size = recv(direction->from, direction->data, CHUNK, MSG_DONTWAIT);
        if (size < 0)
            return errno == EAGAIN;
        direction->sent = 0;
        direction->size = (size_t)size;
        direction->done = size == 0;
        if (direction->done) {
            shutdown(direction->to, SHUT_WR);
            return true;
        }
    }
    ssize_t sent = send(direction->to, direction->data + direction->sent, direction->size - direction->sent,
                        MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0)
        return errno == EAGAIN;
    direction->sent += (size_t)sent;
    return true;
}

void relay_run(int left, int right, int stop) {
    Direction out = {.from = left, .to = right};
    Direction back = {.from = right, .to = left};
    while (!out.done || !back.done) {
        struct pollfd watches[] = {awaited(&out), awaited(&back), {.fd = stop, .events = POLLIN}};
        if ((poll(watches, sizeof watches / sizeof *watches, -1) < 0 && errno != EINTR) || watches[2].revents ||
            (watches[0].revents && !advance(&out)) || (watches[1].revents && !advance(&back)))
            return;
    }
}
