#pragma once //~ W0120

// Accepted: in a header.
#include "once.h"
#include "once.h"
