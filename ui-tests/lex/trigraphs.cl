constant char a[] = "what??!"; //~ W0103

// Accepted: an escaped question mark, no trigraph, and one in a comment??!
constant char escaped[] = "what?\?!", none[] = "what??";
