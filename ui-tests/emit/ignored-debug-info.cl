// options: -g
// command: build
kernel void k() {} //~ W0752
