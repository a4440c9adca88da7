// options: -g -Werror
kernel void k() {} //~ W0752
