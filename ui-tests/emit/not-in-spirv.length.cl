// options: --target=spirv64
constant char outer[70000] = { [0 ... 69999] = 1 };
constant char inner[2][70000] = { { [0 ... 69999] = 1 } }; //~ E0750
