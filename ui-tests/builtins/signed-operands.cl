// options: -cl-std=CL3.0
// The pointer chooses the overload, whatever the sign of the other operand.
kernel void k(global uint *old, global atomic_ulong *modern, long step) {
    atomic_add(old, 1);
    atomic_fetch_or(modern, 1);
    atomic_fetch_min(modern, step);
}
