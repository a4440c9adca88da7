#ifndef BLUR_H //~ W0123
#define BULR_H
#pragma once //~ W0120
#endif
