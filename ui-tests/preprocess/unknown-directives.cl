#if 0
#elseif 1 //~ W0121
#endfi //~ W0121
// Accepted: it does not resemble a conditional directive.
#import "a.h"
#endif
