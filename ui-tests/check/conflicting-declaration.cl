struct point { int x, y; };
union point *both(void); //~ E0304
int twice(int a);
float twice(float a); //~ E0304
int shown(void);
static int shown(void); //~ E0304
extern constant int size;
constant float size = 1; //~ E0304
__attribute__((overloadable)) int pick(int a);
int pick(int a); //~ E0304
__attribute__((overloadable)) int other(int a);
__attribute__((overloadable)) float other(int a); //~ E0304

// Accepted.
int same(const int a, int b[]);
int same(int a, int *b);
static int hidden(void);
int hidden(void) { return 1; }
extern constant int list[];
constant int list[2] = {1, 2};
int one_plain(int a);
__attribute__((overloadable)) int one_plain(float a);

extern constant int labelled __asm__("a");
extern constant int labelled __asm__("a");
extern constant int labelled __asm__("b"); //~ E0304
void renamed(void) __asm__("c");
void renamed(void) __asm__("d"); //~ E0304
