#define MAX ((1 << 126) - 1 + (1 << 126))
#if MAX + 1 //~ W0127
#endif
#if -MAX - 2 //~ W0127
#endif
#if MAX * 2 //~ W0127
#endif
#if -(-MAX - 1) //~ W0127
#endif
#if (-MAX - 1) / -1 //~ W0127
#endif
#if 1 << 127 //~ W0127
#endif
#if 3u << 127 //~ W0127
#endif
#if 1 >> 128 //~ W0127
#endif
#if 1 << -1 //~ W0127
#endif

#if 9223372036854775807 + 1 > 0 && MAX + 1u && 0u - 1 && -1 << 127 && 1u << 127 && (-MAX - 1) % -1
#elif 0 && MAX + 1
#endif
