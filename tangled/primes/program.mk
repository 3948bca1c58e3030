# Tangled from the chapter primes; edit that.
LIBRARIES = cuda openacc primesieve
CALLS = primes
