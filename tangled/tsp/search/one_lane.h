// Tangled from the chapter tsp; edit that.
// A walker is one thread of the CPU.
#define WALKS static inline
#define LANE 0
#define LANES 1
#define together()
#define best_of_lanes(key) (key)
