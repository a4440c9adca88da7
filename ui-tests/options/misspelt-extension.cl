// options: -cl-ext=+cl_khr_fp46,+cl_acme_warp_drive,-pipes
//~^ W0801 W0801
kernel void k() {}
