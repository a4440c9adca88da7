struct pair { int first, second; };
constant int many[2] = {1, 2, 3}; //~ W0305
constant struct pair pair = {1, 2, 3}; //~ W0305
constant int scalar = {1, 2}; //~ W0305
constant char word[2] = "long"; //~ W0305

// Accepted.
constant char unterminated[4] = "long";
constant int few[3] = {1};
