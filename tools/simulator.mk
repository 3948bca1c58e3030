# The changes to tools/compile.mk that build for the simulator (SIM=1), and the
# rules for the simulator itself.
ifndef CAN_SIMULATE
$(error the simulator needs Linux and nvcc; run make setup)
endif

OBJ := $(BUILD)/sim-obj
BIN := $(BUILD)/sim
NVCC := $(SIM_NVCC)
NVCC_HOST := $(SIM_HOST)
FOUND := $(SIM_FOUND) $(filter-out cuda cublas cub ptx hopper openacc,$(FOUND))
ALWAYS_LINKED := simulator
LIBS_cuda :=
RUNTIME := $(BUILD)/lib/libgpusim.a
RUNTIME_LIBS := -lstdc++ -ldl -lpthread

# The kernels are compiled as ever, but only as far as PTX. That for 7.5 serves
# the T4, and that for 8.0 every later card, so the counts do not depend on the
# GPU of this machine.
SIM_ARCHS ?= 75 80
CUDA_TARGETS = -g -Xcompiler=$(DEBUG) --no-compress \
	$(foreach a,$(if $(filter %hopper.cu,$<),90a,$(SIM_ARCHS)), \
	-gencode=arch=compute_$a,code=compute_$a)

# A warp's register is two of the host's widest vectors. Every store to it should be
# as wide as the next load, or the processor cannot forward one to the other.
if_accepted = $(shell $(CC) -Werror $1 -E -xc /dev/null >/dev/null 2>&1 && echo $1)
WIDE := $(call if_accepted,-mprefer-vector-width=512) \
	$(call if_accepted,-mmove-max=512 -mstore-max=512)
NO_VZEROUPPER := $(call if_accepted,-mno-vzeroupper)

# Each rounding must be the one that the source asks for. There is no -g, so
# that the lines in a trace are all the user's.
ENGINE_FLAGS = -std=c11 -D_GNU_SOURCE -O3 $(CPU_FLAGS) -ffp-contract=off \
	-fno-math-errno -fno-trapping-math -fno-strict-aliasing -fopenmp-simd \
	-fPIC -fvisibility=hidden $(WARNINGS) -Wno-missing-field-initializers \
	$(WIDE) $(if $(findstring /engine/,$@),$(NO_VZEROUPPER)) \
	-I$(SRC) -I$(BUILD)/gpusim-obj -isystem $(SIM_INCLUDE) -DFOUND_NVCC='"$(SIM_NVCC_IN_C)"' \
	-DFOUND_HOST_COMPILER='"$(SIM_HOST_IN_C)"'
objects = $(patsubst $(SRC)/%.c,$(BUILD)/gpusim-obj/%.o, \
	$(wildcard $(1:%=$(SRC)/gpusim/%/*.c) $(1:%=$(SRC)/gpusim/%/*/*.c)))
ENGINE := $(call objects,base ptx engine)

# The name and the number of every error, from this toolkit's own headers.
$(BUILD)/gpusim-obj/error-names.h: $(BUILD)/config.mk
	@mkdir -p $(@D) && sed -En \
		's/^ *(cudaSuccess|cudaError\w+|CUDA_SUCCESS|CUDA_ERROR_\w+) *= *([0-9]+).*/{"\1", \2},/p' \
		$(SIM_INCLUDE)/driver_types.h $(SIM_INCLUDE)/cuda.h >$(NEW) && $(FINISH)
$(BUILD)/gpusim-obj/gpusim/driver/errors.o: $(BUILD)/gpusim-obj/error-names.h

$(BUILD)/gpusim-obj/%.o: $(SRC)/%.c $(BUILD)/config.mk tools/simulator.mk
	@mkdir -p $(@D) && echo "  cc    $*.c"
	@$(CACHED_CC) $(ENGINE_FLAGS) $(WRITE_OBJECT)

# One object, in which only CUDA's own names are left for the linker to see.
$(RUNTIME): $(ENGINE) $(call objects,device checks profile driver runtime)
	@mkdir -p $(@D) && echo "  ar    $@"
	@$(LD) -r $^ -o $(BUILD)/gpusim-obj/all.o
	@objcopy --localize-hidden $(BUILD)/gpusim-obj/all.o
	@rm -f $(NEW) && $(AR) rcs $(NEW) $(BUILD)/gpusim-obj/all.o && $(FINISH)

$(BUILD)/gpusim: $(call objects,command) $(ENGINE) | $(RUNTIME)
	@echo "  link  $@"
	@$(CC) $^ $(LDFLAGS) $(RUNTIME_LIBS) -lm -o $(NEW) && $(FINISH)

programs: $(BUILD)/gpusim

-include $(wildcard $(addprefix $(BUILD)/gpusim-obj/gpusim/,*/*.d */*/*.d))
