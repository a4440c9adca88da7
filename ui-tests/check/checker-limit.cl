// Unlike clang: an object has at most 4 GiB.
typedef int huge[1L << 40]; //~ E0308
// Unlike clang: an object has at most 4 GiB.
struct both { char a[3L << 30], b[3L << 30]; }; //~ E0308
#define STARS ****************
#define MANY STARS STARS STARS STARS STARS STARS STARS STARS
// Unlike clang: a type has at most 256 levels.
typedef int MANY MANY * deep; //~ E0308

// Accepted.
typedef char large[3L << 30];
typedef int MANY shallow;
