LIBRARIES =
# Vectors of 32 bytes wherever there are such, so that a mark does not depend on
# whether the machine has wider ones.
EVEN := $(if $(shell grep -m 1 -w avx2 /proc/cpuinfo),-march=x86-64-v3)
$(OBJ)/assignment/yours.c.o $(OBJ)/assignment/plain.c.o: \
	override CFLAGS += $(EVEN) -fno-math-errno
