#ifndef BLUR_H //~ W0123
#define BULR_H
#endif
