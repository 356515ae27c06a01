# Stand-ins for NVIDIA's software, where a test has no GPU.

# build_libcuda FOLDER: puts the stand-in libcuda.so.1 there. libcuda.c says how to make it fail. A machine finds it in
# its /usr/lib, and a single program through LD_LIBRARY_PATH.
build_libcuda() {
    mkdir -p "$1"
    cc -std=c17 -D_POSIX_C_SOURCE=200809L -shared -fPIC -o "$1/libcuda.so.1" "$(dirname "${BASH_SOURCE[0]}")/libcuda.c"
}
