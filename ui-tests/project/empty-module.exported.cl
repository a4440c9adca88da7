// command: build . -o out

float square(float x) { return x * x; }
