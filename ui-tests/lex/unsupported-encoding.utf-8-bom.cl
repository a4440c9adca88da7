// Accepted: UTF-8 with a byte order mark.
constant int a = 1;
