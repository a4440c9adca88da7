int masks(float4 v, int4 plain) {
  int4 above = v > 0.0f;
  if (above.x == 1) return 1; //~ L0203
  if (any(isnan(v) != (int4)(1))) return 2; //~ L0203
  if (above.y > 0) return 3; //~ L0203
  return above.x == -1 || plain.x == 1 || (v.x > 0.0f) == 1 || isnan(v.x) == 1;
}

int converted(float4 v) {
  bool truth = (v > 0.0f).x;
  uchar byte = (v > 0.0f).y;
  return truth == true || byte > 0;
}
