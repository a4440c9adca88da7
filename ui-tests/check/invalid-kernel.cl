kernel int returns(void) { return 0; } //~ E0321
kernel global void *returns_pointer(void); //~ E0321
static kernel void hidden(void) {} //~ E0321

// Accepted.
extern kernel void declared(void);
inline kernel void inlined(void) {}
