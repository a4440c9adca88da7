// options: -Werror -Wmispelt-extension -Wno-only-in-clang -Wonly-in-clang
//~^ W0820 W0820
kernel void k() {}
