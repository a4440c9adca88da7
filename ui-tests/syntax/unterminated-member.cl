struct pair {
    int first;
    int second //~ W0201
};

// Accepted.
struct terminated { int first; int second; };
struct extra_semicolon { int first;; };
