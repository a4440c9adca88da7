// options: --target=amdgcn -w
constant struct { local int *p[5000000]; } nulls = {}; //~ E0705
constant struct { global int *p[5000000]; } zeros = {};
