constant char a[] = "what??!"; //~ W0103
#define ONE \ 
  1
//~^^ W0104
