#undef __LINE__ //~ W0111
#define __FILE__ "a.cl" //~ W0111

// Accepted: an ordinary predefined macro.
#undef M_PI_F
