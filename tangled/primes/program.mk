# Tangled from chapters/06-primes.nw; edit that file.
LIBRARIES = cuda openacc primesieve
CALLS = primes
