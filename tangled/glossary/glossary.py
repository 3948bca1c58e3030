# Tangled from the chapter glossary; edit that.
# The subject index.
terms = """
accumulator
acquire and release: *acquire*, an acquire
Amdahl's law
Ampere
arithmetic intensity: arithmetic intensity, intensity
array expansion
assembler (ptxas): assembler, ptxas
associativity: associative
asynchronous copy: asynchronous copy, asynchronous copies
atomic operation: atomic
`atomicCAS` -> compare and swap
attention
AVX-512
AVX2
backward pass @ training/What a step
ballot
bandwidth
bank conflict: bank conflict, conflict
bank, of registers: registers have banks
bank, of shared memory: bank
barrier
bfloat16
bit slicing
bitmap
BLAS @ matmul/The libraries
block of threads: *blocks*, blockIdx
blocking send: blocking sends, MPI_Send
bottleneck
branch prediction
breadth-first search: Breadth-first search, breadth-first search, BFS
Brent–Kung
broadcast
cache
cache blocking: cache blocking, loop tiling
cache line: cache line, lines of 64, *lines* @ machine/Caches
causal mask
ceiling
chain of operations: chain
coalescing: coalesce, coalescing
coherence: coherent, coherence
cold and warm caches: warm, cold
`collapse`
collective operation: collective
compaction: compact, compaction
compare and swap
compute capability
compute-bound
`compute-sanitizer`
conjugate gradients
constant memory
contention
convolution
COO
cooperative launch
copy engine
cost model
counting sort
`cp.async` -> asynchronous copy
critical path
CSR
CUB
cuBLAS
CUDA graph
`cudaMalloc`
`cudaMemcpy`
cuDNN
cuSPARSE
CUTLASS
data race: data race, race
deadlock
decoupled look-back: decoupled look-back, look-back
dependence
descriptor
direction vector
direction-optimizing search: direction-optimizing
directive
dispatcher
distribution of a loop: *distribute*
divergence
domain decomposition
don't-look bits
double buffering
`__dp4a` @ matrix-chain/Four
DRAM
eager and rendezvous protocols: eager, rendezvous
efficiency
ELL
embarrassingly parallel
epilogue
error bound: error bound, error of at most, derive one, the bound says
event
fallback: fallback, handed over
false sharing
fence: memory fence, fence
Fisher–Yates shuffle: Fisher–Yates
Flash-Decoding
FlashAttention
`float4`
flop
FMA: FMA, fused multiply-add
FP16: FP16
fragment
Freivalds' test: Freivalds
frontier
fusion: kernel fusion, fusion
Futhark @ operators/Without
gather: *gather*, the gather, eight gathers
GEMM: GEMM, DGEMM
gemv
ghost zone -> halo
global memory
gradient
grid
grid-stride loop
half -> FP16
halo
head, in attention: head
histogram
Hopper
hybrid program: hybrid
instruction-level parallelism
INT8
interchange of loops: interchange
intrinsic
issue of instructions: issue
iterated local search
kernel
knob @ ceilings/The roofline
Kogge–Stone
L1 cache: L1
L2 cache: L2 @ machine/Caches
lane
latency
latency hiding
latency-bound
launch: launches
`__launch_bounds__`
`ldmatrix`
leading dimension
Little's law
load imbalance: load imbalance, imbalance
local memory
local search
locality, spatial: spatial locality
locality, temporal: temporal locality
log-sum-exp
loop-carried dependence: loop-carried, carries
managed memory
map: *map*, a map of that, outer map
Matrix Market
mbarrier
median
memory model
memory-bound
merge path
micro-kernel
microbenchmark
`mma.sync`
Monte Carlo method: Monte Carlo
MPI @ attention/Version 2
multiprocessor -> SM
multistage pipeline: multistage pipeline, ring of
NaN
non-blocking message: non-blocking
non-temporal store -> streaming store
Nsight Compute
occupancy
onesweep
online softmax
OpenACC
OpenBLAS
OpenMP
out-of-order execution: *out of order*
packing: *pack*, packing
padding, against conflicts: *padding*, spare column, spare floats
pageable memory: pageable
partitioning @ histogram/Partitioning
PCIe
persistent kernel: persistent
pinned memory: pinned
pipe
pipelining, of transfers: *pipelining*
pointer chasing
population count
predicate
prefetch
prefix sum -> scan
privatization: privatize, privatization, private table
producer and consumer: producer
profiler -> Nsight Compute
programmatic dependent launch
promotion: promote
PTX
PyTorch
quantization, tile and wave: tile quantization, wave quantization
race -> data race
radix sort
rank, in MPI: ranks, own number @ attention/Version 2
reduction
register
register blocking
register spill: spilled
register tile @ sgemm/A register tile
reproducibility: repeatable, same bits every time
resident block: resident
ridge: *ridge*, the ridge, 's ridge
roofline @ ceilings/The roofline
rounding error: rounding @ reduction/How wrong
row-major
SASS
scaling, strong and weak: strong scaling, weak scaling
scan
schedule, in OpenMP: schedule @ conv2d/Version 2
scheduler, of warps: *schedulers*, four schedulers, each scheduler
scope
scoreboard
sector
shared memory @ reduction/A tree
shuffle, in a warp: *shuffle*, shuffles
sieve @ primes/A better
SIMD
SIMT
simulated annealing
simulator
SM
softmax
software pipelining
span: *span*, the span
speed of light
split-K @ any-shape/Cutting the sum
SpMV
spread: *spread*, their spreads, the spreads
stable sort: stable
stall: stall, stalled, stall reason
stencil
Stream-K
stream: *stream*, default stream, three streams, into a stream
streaming store: streaming store, *streaming*
strip-mining: strip-mine
subnormal
swizzle
`__syncthreads`
`__syncwarp`
temporal blocking
tensor core @ matrix-chain/The same bytes
TF32
thread coarsening: thread coarsening, coarsen
threadblock rasterization
ticket @ reduction/The same bits
tile
TMA
transpose: transposition, conjugate transpose
Triton
truncation: truncate
unified memory -> managed memory
unrolling: unroll
vectorised load
`volatile`
warp @ machine/Multiprocessors
warp execution efficiency
warp specialization
warp tile: tile of their own, warp tiles
warp-aggregated atomic: warp-aggregated
warpgroup
wave
wavefront
`wgmma`
wheel
WMMA
work and span -> span
work efficiency: work-efficient
write-allocate
"""
