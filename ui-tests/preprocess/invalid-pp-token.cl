#define NAME "blur
//~^ W0119

// Accepted.
#define QUOTE '"' // isn't code
