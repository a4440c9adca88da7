#pragma message("tune " "this") //~ W0113
#pragma GCC warning "slow" //~ W0113

// Accepted: in a macro that is not used.
#define NOTE _Pragma("message \"unused\"")
