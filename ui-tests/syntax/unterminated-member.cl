struct pair {
    int first;
    int second //~ W0201
};
