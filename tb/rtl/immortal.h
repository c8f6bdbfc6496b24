// For the shims, once in each shared object.
// The runtime finishes its work as the process exits, after the point where
// static and thread-local objects are destroyed. These keep Verilator's alive, in this library
// only.
using destructor_t = void (*)(void *);
extern "C" int __cxa_atexit(destructor_t, void *, void *) noexcept { return 0; }
extern "C" int __cxa_thread_atexit(destructor_t, void *, void *) noexcept { return 0; }
asm(".hidden __cxa_atexit, __cxa_thread_atexit");
