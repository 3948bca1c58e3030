# The part of tools/compile.mk that makes the library, out of the very objects
# that the programs are measured with.
LIBRARY_OBJECTS := $(patsubst %,$(OBJ)/%.o,$(call parts, \
	$(patsubst $(SRC)/parperf/%/,%,$(filter %/,$(wildcard $(SRC)/parperf/*/)))))
ARCHIVE := $(BUILD)/lib/libparperf$(if $(SIM),-sim).a
SHARED_OBJECT := $(BUILD)/lib/libparperf.so
LIBRARY_NEEDS := -fopenmp -lm $(if $(filter cuda,$(FOUND)), \
	-L$(subst $() ,\ ,$(CUDA_LIB)) -lcudart_static -lstdc++ -ldl -lrt -lpthread)

.PHONY: library
library: $(ARCHIVE) $(BUILD)/include/parperf.h \
	$(if $(SIM),,$(SHARED_OBJECT) $(BUILD)/lib/pkgconfig/parperf.pc)

# With no card to build for, `make lib` serves them all: EVERY_CARD=1.
ifdef EVERY_CARD
CUDA_TARGETS = $(foreach a,$(if $(filter %hopper.cu,$<),90a,75 80 90), \
	-gencode=arch=compute_$a,code=sm_$a) \
	$(if $(filter %hopper.cu,$<),,-gencode=arch=compute_90,code=compute_90)
endif

# The same names are made from other objects when a setting changes.
.PHONY: $(ARCHIVE) $(SHARED_OBJECT)

# One object, in which only the public names are left for the linker to see.
$(ARCHIVE): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D) && echo "  ar    $@"
	@$(LD) -r --force-group-allocation $^ -o $(OBJ)/parperf.o
	@objcopy --wildcard --keep-global-symbol='pp_*' --localize-hidden $(OBJ)/parperf.o
	@rm -f $(NEW) && $(AR) rcs $(NEW) $(OBJ)/parperf.o && $(FINISH)

# The number in its name rises when a program must be linked again to use it.
$(OBJ)/$(SONAME): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D) && echo "  link  $(SONAME)"
	@echo '{ global: pp_*; local: *; };' >$(OBJ)/parperf.map
	@$(CC) -shared $(SANITIZERS) $^ $(LDFLAGS) $(LIBRARY_NEEDS) -o $(NEW) \
		-Wl,-soname,$(@F),--version-script=$(OBJ)/parperf.map && $(FINISH)

$(SHARED_OBJECT): $(OBJ)/$(SONAME)
	@mkdir -p $(@D) && cp $< $(NEW) && mv -f $(NEW) $(@D)/$(SONAME)
	@ln -sf $(SONAME) $@

$(BUILD)/helpers/parperf/$(SONAME): $(OBJ)/$(SONAME)
	@mkdir -p $(@D) && cp $< $(NEW) && $(FINISH)

$(BUILD)/helpers/parperf/%.py: $(SRC)/parperf/python/%.py
	@mkdir -p $(@D) && cp $< $(NEW) && $(FINISH)

$(BUILD)/include/parperf.h: $(SRC)/parperf/core/pp.h \
	$(sort $(wildcard $(SRC)/parperf/*/pp_*.h $(SRC)/parperf/*/*/pp_*.h))
	@mkdir -p $(@D) && echo "  join  $@"
	@awk 'FNR == 1 { if (NR > 1) print ""; next } /^#include "/ { next } \
		NR == FNR || !/^#pragma once/' $^ >$(NEW) && $(FINISH)

# Its paths follow from its own place, so it is right wherever it is installed.
$(BUILD)/lib/pkgconfig/parperf.pc: $(SETTINGS)
	@mkdir -p $(@D)
	@printf '%s\n' 'prefix=$${pcfiledir}/../..' 'Name: parperf' 'Version: 1' \
		'Description: Fast kernels for NVIDIA GPUs and for CPUs' \
		'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -lparperf' \
		'Libs.private: $(strip $(LIBRARY_NEEDS))' >$(NEW) && $(FINISH)
