#define ONE \ 
  1
//~^^ W0104

// Accepted.
#define TWO \
  2
