# The changes to tools/compile.mk that build for the simulator (SIM=1), and the
# rules for the simulator itself.
ifndef CAN_SIMULATE
$(error the simulator needs Linux and nvcc; run make setup)
endif

OBJ := $(BUILD)/sim-obj
BIN := $(BUILD)/sim
NVCC := $(SIM_NVCC)
NVCC_HOST := $(SIM_HOST)
FOUND := $(SIM_FOUND) $(filter-out cuda cublas cusparse cub ptx hopper openacc,$(FOUND))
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

COMMON_FLAGS := $(shell cat tools/simulator.flags)
# Each rounding must be the one that the source asks for. There is no -g, so
# that the lines in a trace are all the user's.
ENGINE_FLAGS = $(COMMON_FLAGS) $(CPU_FLAGS) $(WARNINGS) \
	-Wno-missing-field-initializers \
	$(WIDE) $(if $(findstring /engine/,$@),$(NO_VZEROUPPER)) \
	-I$(SRC) -I$(BUILD)/gpusim-obj -isystem $(SIM_INCLUDE) -DFOUND_NVCC='"$(SIM_NVCC_IN_C)"' \
	-DFOUND_HOST_COMPILER='"$(SIM_HOST_IN_C)"'
objects = $(patsubst $(SRC)/%.c,$(BUILD)/gpusim-obj/%.o, \
	$(wildcard $(1:%=$(SRC)/gpusim/%/*.c) $(1:%=$(SRC)/gpusim/%/*/*.c)))
ENGINE := $(call objects,base reports ptx engine)

# The name of every error and every function, from this toolkit's own headers.
$(BUILD)/gpusim-obj/%-names.h: $(BUILD)/config.mk tools/list_names.sh
	@mkdir -p $(@D) && sh tools/list_names.sh $*s $(SIM_INCLUDE) >$(NEW) && $(FINISH)
$(BUILD)/gpusim-obj/gpusim/driver/errors.o: $(BUILD)/gpusim-obj/error-names.h
$(BUILD)/gpusim-obj/gpusim/driver/lacking.o: $(BUILD)/gpusim-obj/function-names.h

$(BUILD)/gpusim-obj/%.o: $(SRC)/%.c $(BUILD)/config.mk tools/simulator.mk
	@mkdir -p $(@D) && echo "  cc    $*.c"
	@$(CACHED_CC) $(ENGINE_FLAGS) $(WRITE_OBJECT)

# One object, in which only CUDA's own names are left for the linker to see.
DRIVER := $(ENGINE) $(call objects,device checks profile driver)
$(RUNTIME): $(DRIVER) $(call objects,runtime libraries nvrtc)
	@mkdir -p $(@D) && echo "  ar    $@"
	@$(LD) -r $^ -o $(BUILD)/gpusim-obj/all.o
	@objcopy --localize-hidden $(BUILD)/gpusim-obj/all.o
	@rm -f $(NEW) && $(AR) rcs $(NEW) $(BUILD)/gpusim-obj/all.o && $(FINISH)

# For Python. A library that is opened late cannot stand in for read and write.
BESIDE := $(BUILD)/lib/gpusim
$(BESIDE)/libcuda.so.1: $(filter-out %/driver/files.o,$(DRIVER)) $(call objects,nvrtc)
	@mkdir -p $(@D) && echo "  link  $@"
	@$(CC) -shared -Wl,-soname,$(@F),-Bsymbolic,-z,nodelete $^ $(RUNTIME_LIBS) -lm \
		-Wl,--version-script=tools/simulator.exports -o $(NEW) && $(FINISH)

PYTHON_FILES := $(patsubst $(SRC)/gpusim/%,$(BESIDE)/%, \
	$(wildcard $(SRC)/gpusim/python/*.py $(SRC)/gpusim/python/*/*.py))
$(BESIDE)/python/%: $(SRC)/gpusim/python/%
	@mkdir -p $(@D) && cp $< $(NEW) && $(FINISH)
$(BESIDE)/marker.h: $(SRC)/gpusim/command/marker.h
	@mkdir -p $(@D) && cp $< $(NEW) && $(FINISH)

$(BUILD)/gpusim: $(call objects,command) $(ENGINE) \
		| $(RUNTIME) $(BESIDE)/libcuda.so.1 $(BESIDE)/marker.h $(PYTHON_FILES)
	@echo "  link  $@"
	@$(CC) $^ $(LDFLAGS) $(RUNTIME_LIBS) -lm -o $(NEW) && $(FINISH)

programs: $(BUILD)/gpusim

-include $(wildcard $(addprefix $(BUILD)/gpusim-obj/gpusim/,*/*.d */*/*.d))
