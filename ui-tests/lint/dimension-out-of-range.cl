size_t fourth(void) { return get_local_id(3); } //~ L0206
size_t third(void) { return get_local_id(2); }
size_t any_of_them(uint d) { return get_global_size(d); }
