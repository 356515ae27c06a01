#include "base/unix_socket.h"

#include <errno.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
    _Alignas(struct cmsghdr) char space[CMSG_SPACE(UNIX_SOCKET_DESCRIPTOR_LIMIT * sizeof(int))];
} Control;

static int open_at(const char *path, int type, bool listens) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!*path || strlen(path) >= sizeof address.sun_path) {
        errno = *path ? ENAMETOOLONG : ENOENT;
        return -1;
    }
    memcpy(address.sun_path, path, strlen(path));
    int opened = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
    if (opened < 0)
        return -1;
    if (listens ? bind(opened, (struct sockaddr *)&address, sizeof address) == 0 && listen(opened, SOMAXCONN) == 0
                : TEMP_FAILURE_RETRY(connect(opened, (struct sockaddr *)&address, sizeof address)) == 0)
        return opened;
    int cause = errno;
    close(opened);
    errno = cause;
    return -1;
}

int unix_socket_connect(const char *path, int type) {
    return open_at(path, type, false);
}

int unix_socket_listen(const char *path, int type) {
    unlink(path);
    return open_at(path, type, true);
}

bool unix_socket_answers(const char *path, int type) {
    // Without waiting: a listener whose queue is full is there all the same.
    int probe = unix_socket_connect(path, type | SOCK_NONBLOCK);
    if (probe < 0)
        return errno == EAGAIN;
    close(probe);
    return true;
}

static struct msghdr envelope_for(struct iovec *content, Control *control, size_t count) {
    return (struct msghdr){.msg_iov = content,
                           .msg_iovlen = 1,
                           .msg_control = control->space,
                           .msg_controllen = CMSG_SPACE(count * sizeof(int))};
}

bool unix_socket_send(int socket, Bytes message, const int *descriptors, size_t count) {
    Control control = {0};
    struct iovec content = {.iov_base = (void *)message.data, .iov_len = message.size};
    struct msghdr envelope = envelope_for(&content, &control, count);
    struct cmsghdr *header = (struct cmsghdr *)control.space;
    *header =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(count * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), descriptors, count * sizeof(int));
    return TEMP_FAILURE_RETRY(sendmsg(socket, &envelope, 0)) == (ssize_t)message.size;
}

bool unix_socket_receive(Arena *arena, int socket, size_t limit, Bytes *message, int *descriptors, size_t count) {
    Control control = {0};
    struct iovec content = {.iov_base = arena_alloc(arena, limit + 1, 1), .iov_len = limit};
    struct msghdr envelope = envelope_for(&content, &control, count);
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope, MSG_CMSG_CLOEXEC));
    if (size < 0)
        return false;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&envelope);
    if (!header || header->cmsg_len != CMSG_LEN(count * sizeof(int)) || envelope.msg_flags & MSG_TRUNC) {
        errno = EBADMSG;
        return false;
    }
    memcpy(descriptors, CMSG_DATA(header), count * sizeof(int));
    *message = (Bytes){content.iov_base, (size_t)size};
    return true;
}
