// Sockets that are named by a path. Descriptors are closed on exec, and every failure sets errno.
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

#include "base/buffer.h"

enum {
    UNIX_SOCKET_DESCRIPTOR_LIMIT = 3
};

// `type` is such as SOCK_STREAM. Both give a descriptor, or -1. Listening replaces what is at the path.
int unix_socket_connect(const char *path, int type);
int unix_socket_listen(const char *path, int type);

bool unix_socket_answers(const char *path, int type);

// One message, with copies of `count` descriptors.
bool unix_socket_send(int socket, Bytes message, const int *descriptors, size_t count);

// Refuses a message of more than `limit` bytes, or with fewer descriptors. The message is followed by a NUL.
bool unix_socket_receive(Arena *arena, int socket, size_t limit, Bytes *message, int *descriptors, size_t count);
