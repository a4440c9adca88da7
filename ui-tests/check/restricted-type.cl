sampler_t loose = CLK_FILTER_NEAREST; //~ E0314
constant event_t done; //~ E0314
struct handles { image2d_t image; event_t event; }; //~ E0314 E0314
kernel void several(image2d_t images[2]) {} //~ E0314
void indirect(sampler_t *sampler); //~ E0314

kernel void k(image2d_t in) {
  image2d_t copy = in; //~ E0314
  local sampler_t shared; //~ E0314
  local event_t event; //~ E0314

  // Accepted.
  sampler_t own = CLK_FILTER_NEAREST;
  event_t events[2];
}
const sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
