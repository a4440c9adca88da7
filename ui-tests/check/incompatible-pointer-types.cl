struct point { float x, y; };
void clear(global int *p);

global int *f(global float *v, global struct point *points, global void *bytes) {
  global float2 *pairs = v; //~ E0403
  v = points; //~ E0403
  clear(v); //~ E0403

  // Accepted.
  pairs = (global float2 *)v;
  v = bytes;
  bytes = points;
  v = &points->x;

  return v; //~ E0403
}
