struct size { int width; union { int height; float depth; }; };
constant struct size named = {.widht = 1}; //~ E0411

void f(int a, struct size s, struct size *p, float4 *v) {
  a = s.widht; //~ E0411
  a = s->width; //~ E0411
  a = p.width; //~ E0411
  a = v.x; //~ E0411
  a = a.width; //~ E0411
  a = __builtin_offsetof(struct size, width[1]); //~ E0411

  // Accepted.
  a = s.height + p->depth + v->w;
}
