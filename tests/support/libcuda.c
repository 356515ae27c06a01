// A stand-in for the driver's libcuda.so.1, with the calls of templates/node/kit/cuda-check.py. It has a GPU for each
// /dev/nvidiaN that the process may open, and no more than CUDA_VISIBLE_DEVICES names. The variable STAND_IN_CUDA, or
// else the file /etc/stand-in-cuda, changes that with words such as "gpus=8 context=46 mode=3":
//
//   gpus=N      so many GPUs, whatever /dev has      init=CODE      what cuInit returns
//   sleep=S     how long cuInit takes                context=CODE   what a context on the last GPU returns
//   mode=N      the compute mode
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NO_DEVICE = 100
};

int cuInit(unsigned flags);
int cuDeviceGetCount(int *count);
int cuDeviceGet(int *device, int number);
int cuDeviceGetAttribute(int *value, int attribute, int device);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuDevicePrimaryCtxRelease(int device);

static int gpus;

static int told(const char *key, int otherwise) {
    char saved[256] = "";
    const char *words = getenv("STAND_IN_CUDA");
    int file = words ? -1 : open("/etc/stand-in-cuda", O_RDONLY);
    if (file >= 0) {
        words = read(file, saved, sizeof saved - 1) > 0 ? saved : NULL;
        close(file);
    }
    const char *word = words ? strstr(words, key) : NULL;
    return word ? (int)strtol(word + strlen(key), NULL, 10) : otherwise;
}

// A device file with no driver behind it gives ENXIO, and one that a cgroup denies gives EPERM.
static int count_devices(void) {
    glob_t found;
    int count = 0;
    if (glob("/dev/nvidia[0-9]*", 0, NULL, &found) != 0)
        return 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        int file = open(found.gl_pathv[i], O_RDWR);
        count += file >= 0 || errno == ENXIO || errno == ENODEV;
        if (file >= 0)
            close(file);
    }
    globfree(&found);
    return count;
}

static int most_visible(int count) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (!visible)
        return count;
    int named = *visible != '\0';
    for (const char *at = visible; *at && !strstr(visible, "MIG-"); at++)
        named += *at == ',';
    return named < count ? named : count;
}

int cuInit(unsigned flags) {
    (void)flags;
    sleep((unsigned)told("sleep=", 0));
    gpus = most_visible(told("gpus=", count_devices()));
    return told("init=", gpus ? 0 : NO_DEVICE);
}

int cuDeviceGetCount(int *count) {
    *count = gpus;
    return 0;
}

int cuDeviceGet(int *device, int number) {
    *device = number;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    (void)attribute;
    (void)device;
    *value = told("mode=", 0);
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    *context = &gpus;
    return device == gpus - 1 ? told("context=", 0) : 0;
}

int cuDevicePrimaryCtxRelease(int device) {
    (void)device;
    return 0;
}
