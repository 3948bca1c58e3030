# The changes to tools/compile.mk that build for the simulator (SIM=1).
ifndef CAN_SIMULATE
$(error the simulator needs Linux and GNU g++; run make setup, or set CXX)
endif

OBJ := $(BUILD)/sim-obj
BIN := $(BUILD)/sim
REWRITTEN := $(BUILD)/sim-src
FOUND := cuda $(filter-out cuda cublas cub ptx hopper openacc,$(FOUND))
ALWAYS_LINKED := simulator
LIBS_cuda :=
RUNTIME := $(patsubst $(SRC)/%,$(OBJ)/%.o,$(wildcard $(SRC)/simulator/*.cpp))
# Fixed addresses let addr2line name a line from a bare return address.
RUNTIME_LIBS := -no-pie -lstdc++

# The simulator follows frame pointers to find where a thread is.
SIM_FLAGS = -std=c++17 -gdwarf-4 -fno-omit-frame-pointer $(WARNINGS) -MMD -MP
KERNEL_FLAGS = $(SIM_FLAGS) -O0 -fsanitize=thread,bounds \
	-fsanitize-coverage=trace-pc -fno-exceptions -fno-threadsafe-statics \
	--param tsan-instrument-func-entry-exit=0 \
	--param tsan-distinguish-volatile=1 \
	-Wno-unknown-pragmas $(HAVE) -DBUILD_FLAGS='"(simulated)"' \
	-I$(REWRITTEN) -I$(SRC)/simulator -I$(SRC)
CUDA_HEADERS := $(patsubst $(SRC)/%,$(REWRITTEN)/%,$(wildcard $(SRC)/*/*.cuh))
SIM_SETTINGS := $(BUILD)/config.mk tools/compile.mk tools/simulator.mk
.SECONDARY:

$(REWRITTEN)/%: $(SRC)/% $(SRC)/simulator/rewrite.awk $(SIM_SETTINGS)
	@mkdir -p $(@D)
	@{ echo '#line 1 "$<"'; awk -f $(SRC)/simulator/rewrite.awk $<; } >$@

$(OBJ)/%.cu.o: $(REWRITTEN)/%.cu $(CUDA_HEADERS)
	@mkdir -p $(@D) && echo "  c++   $*.cu"
	@$(CXX) $(KERNEL_FLAGS) -x c++ -include cuda_runtime.h -c $< -o $@

$(OBJ)/%.cpp.o: $(SRC)/%.cpp $(SIM_SETTINGS)
	@mkdir -p $(@D) && echo "  c++   $*.cpp"
	@$(CXX) $(SIM_FLAGS) -O2 -I$(SRC) -c $< -o $@
