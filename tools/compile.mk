# Compile the tangled programs. build.mk calls this after tools/configure.sh.
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
include $(BUILD)/config.mk
SRC := tangled

# Each file is written under another name and then renamed. If make is killed,
# it cannot leave a part of one that would later pass for the whole. What a killed
# compiler leaves is in the build's own folder, which TMPDIR names.
NEW = $(@D)/.$(@F).new
FINISH = mv -f $(NEW) $@
# The compiler's messages are shown with the chapters' lines.
WRITE_OBJECT = -MMD -MP -MT $@ -MF $(NEW).d -c $< -o $(NEW) 2>$(NEW).said; \
	status=$$?; [ ! -s $(NEW).said ] || awk -f tools/origins.awk $(NEW).said >&2; \
	[ $$status = 0 ] && mv -f $(NEW).d $(@:.o=.d) && $(FINISH)

# With SIM=1 the same programs are built for the simulator instead.
OBJ := $(BUILD)/obj
BIN := $(BUILD)/bin
ifdef SIM
include tools/simulator.mk
endif

# For `salvage`, below: one program, without the libraries in LEAVE_OUT.
ifdef LEAVE_OUT
FOUND := $(filter-out $(LEAVE_OUT),$(FOUND))
OBJ := $(OBJ)-without-$(subst $() ,-,$(LEAVE_OUT))
endif

ifdef EVERY_CARD
FOUND := $(FOUND) $(CAN_BUILD)
OBJ := $(OBJ)-every-card
endif

comma := ,
on = $(filter-out 0,$1)
SETTINGS := $(BUILD)/config.mk tools/compile.mk $(if $(SIM),tools/simulator.mk)
WARNINGS := -Wall -Wextra $(if $(call on,$(STRICT)),-Werror)
SANITIZERS := $(if $(filter thread,$(SANITIZE)),-fsanitize=thread, \
	$(if $(call on,$(SANITIZE)),-fsanitize=address \
	-fsanitize=undefined -fno-sanitize-recover=all))
SANITIZERS := $(strip $(SANITIZERS))
# Unrolled loops, with a check on every access, take ten times as long to compile.
LEVEL := $(if $(SANITIZERS),-O1,-O3)

# The flags that shape the code are recorded with every result.
C_CODE := $(strip $(LEVEL) $(CPU_FLAGS) -ffp-contract=fast -fopenmp $(SANITIZERS))
CUDA_CODE := -O3 \
	-gencode=arch=compute_$(GPU_ARCH_FOUND),code=sm_$(GPU_ARCH_FOUND)
CUDA_TARGETS ?= $(filter -gencode%,$(CUDA_CODE)) \
	-gencode=arch=compute_$(GPU_ARCH_FOUND),code=compute_$(GPU_ARCH_FOUND)

HAVE := $(foreach l,$(KNOWN),-DHAVE_$l=$(if $(filter $l,$(FOUND)),1,0))
INCLUDES := -I$(SRC) $(foreach l,$(FOUND),$(patsubst -I%,-isystem %,$(CFLAGS_$l)))
# addr2line, which the simulator calls, can name the wrong file from DWARF 5.
DEBUG := -gdwarf-4
C_FLAGS := -std=c11 -D_DEFAULT_SOURCE $(DEBUG) $(C_CODE) $(WARNINGS) \
	$(INCLUDES) $(HAVE) -DBUILD_FLAGS='"$(C_CODE)"'
# nvcc reads <cmath> three times for each file, and most of that is C++17's Bessel
# functions and their like, which no kernel can call. This is their include guard.
LEAN := -D_GLIBCXX_BITS_SPECFUN_H
CUDA_FLAGS = -std=c++17 -ccbin $(NVCC_HOST) -lineinfo -O3 $(CUDA_TARGETS) $(LEAN) \
	$(addprefix -Xcompiler=,$(WARNINGS)) -I$(SRC) $(HAVE) \
	$(if $(call on,$(STRICT)),-Werror=all-warnings) \
	-DBUILD_FLAGS='"$(if $(SIM),(simulated),$(subst $(comma), ,$(CUDA_CODE)))"'

# Most C files are the same for every card, toolkit and simulator, so ccache is used
# if it is here. It cannot see what -march=native means; the seed tells it.
CACHED_CC := $(if $(shell command -v ccache),ccache $(CC) -frandom-seed=$(CPU_ID),$(CC))
# nvcc preprocesses a file several times, so its cache goes by the headers themselves.
# Its objects hold their sources' full paths, so a borrowed cache is only read.
CACHED_NVCC := $(if $(shell command -v ccache),CCACHE_DEPEND=1 CCACHE_COMPILERTYPE=nvcc \
	$(if $(CCACHE_DIR),CCACHE_READONLY=1) ccache) $(NVCC)
export CCACHE_DIR ?= build/ccache
export CCACHE_NOHASHDIR := 1

# The library's objects also go into libparperf.so, which shows only PP_API.
FOR_LIBRARY = $(if $(findstring /parperf/,$@),-fPIC -fvisibility=hidden)

$(OBJ)/%.c.o: $(SRC)/%.c $(SETTINGS)
	@mkdir -p $(@D) && echo "  cc    $*.c"
	@TMPDIR=$(@D) $(CACHED_CC) $(C_FLAGS) $(FOR_LIBRARY) $(CFLAGS) $(WRITE_OBJECT)

$(OBJ)/%.cu.o: $(SRC)/%.cu $(SETTINGS)
	@mkdir -p $(@D) && echo "  nvcc  $*.cu"
	@rm -f $@ $@.failed
	@TMPDIR=$(@D) $(CACHED_NVCC) $(CUDA_FLAGS) $(FOR_LIBRARY:%=-Xcompiler=%) \
		$(NVCCFLAGS) $(WRITE_OBJECT) || { : >$@.failed; exit 1; }

# $(call in,folder): the sources in a folder, and in those below it.
in = $(filter-out %/helper.c,$(patsubst $(SRC)/%,%, \
	$(wildcard $(foreach d,/ /*/ /*/*/,$(SRC)/$1$d*.c $(SRC)/$1$d*.cu))))

# A chapter's helper.c is a program of its own, in OpenACC.
.PRECIOUS: $(BUILD)/helpers/%
$(BUILD)/helpers/%: $(SRC)/%/helper.c $(wildcard $(SRC)/*/*.h) $(SETTINGS)
	@mkdir -p $(@D) && echo "  acc   $*/helper.c"
	@$(ACC_COMPILE) -O3 -I$(SRC) $< -lm -o $(NEW) && $(FINISH)

# A helper.py is one in Python. It serves whoever uses that chapter's files.
$(BUILD)/helpers/%.py: $(SRC)/%/helper.py
	@mkdir -p $(@D) && cp $< $(NEW) && $(FINISH)
scripts = $(patsubst $(SRC)/%/helper.py,$(BUILD)/helpers/%.py, \
	$(wildcard $(patsubst %,$(SRC)/%helper.py,$(sort $(dir $1)))))

# $(call usable,files,libraries): a file named after a library is compiled
# with it, no_LIBRARY.c without it, and a .cu file only with CUDA.
usable = $(filter-out $(if $(filter cuda,$2),,%.cu) \
	$(foreach l,$2,%/no_$l.c) \
	$(foreach l,$(filter-out $2,$(KNOWN) simulator cublas ptx),%/$l.c %/$l.cu),$1)

# $(call parts,folders): the files of those parts of the library. One whose name
# ends in hopper.cu or ptx.cu is compiled only if that is found.
parts = $(filter-out $(if $(filter cuda,$(FOUND)),,%.cu) \
	$(foreach l,$(filter-out $(FOUND),hopper ptx),%$l.cu), \
	$(foreach p,$1,$(call in,parperf/$p)))

CUDA_LINK = -L'$(CUDA_LIB)' -Wl,-rpath,'$(CUDA_LIB)' -lcudart_static -lstdc++ \
	-ldl -lrt -lpthread
CUDA_LIB = $(dir $(CUDA_INCLUDE))lib
LIBS_cuda ?= $(CUDA_LINK)

SHARED := basics harness readers
# A program that CALLS python has the package beside its helper.
SONAME := libparperf.so.1
PACKAGE := $(BUILD)/helpers/parperf/$(SONAME) $(patsubst $(SRC)/parperf/python/%, \
	$(BUILD)/helpers/parperf/%,$(wildcard $(SRC)/parperf/python/*.py))

define program
LIBRARIES :=
BORROWS :=
CALLS :=
include $(SRC)/$1/program.mk
$1_libraries := $$(filter $(FOUND),$$(LIBRARIES) $$(if $$(CALLS),cuda))
$1_files := $$(call in,$1) $$(BORROWS) $$(foreach f,$(SHARED),$$(call in,$$f))
$1_objects := $$(patsubst %,$(OBJ)/%.o, $$(call parts,$$(CALLS) $$(if $$(CALLS),core)) \
	$$(call usable,$$($1_files),$$($1_libraries) $(ALWAYS_LINKED))) $(RUNTIME)
$(BIN)/$1: $$($1_objects) $(SRC)/$1/program.mk \
	$$(if $$(filter openacc,$$($1_libraries)),$(BUILD)/helpers/$1) \
	| $$(call scripts,$$($1_files)) $$(if $(SIM),,$$(if $$(filter python,$$(CALLS)),$(PACKAGE)))
	@mkdir -p $$(@D) && echo "  link  $$@"
	@$(CC) -fopenmp $(SANITIZERS) $$($1_objects) $(LDFLAGS) $(RUNTIME_LIBS) -lm \
		$$(foreach l,$$($1_libraries),$$(LIBS_$$l)) -o $$(NEW) && $$(FINISH)
endef

PROGRAMS := $(patsubst $(SRC)/%/program.mk,%,$(wildcard $(SRC)/*/program.mk))
$(foreach p,$(PROGRAMS),$(eval $(call program,$p)))

CHOSEN := $(or $(strip $(subst $(comma), ,$(value ONLY))),$(PROGRAMS))
ifneq ($(and $(filter programs,$(MAKECMDGOALS)),$(filter-out $(PROGRAMS),$(CHOSEN))),)
$(error ONLY=$(value ONLY) is not one of: $(PROGRAMS))
endif

MISSING := $(if $(SIM),,$(filter-out $(FOUND) mpi,$(KNOWN)))
.PHONY: programs salvage lint-flags
programs: $(CHOSEN:%=$(BIN)/%)
	@$(if $(MISSING),echo "built without: $(MISSING) (not found or switched off)",:)

# What any program needs, for one that will be added later.
.PHONY: harness
harness: $(RUNTIME) $(patsubst %,$(OBJ)/%.o,$(sort $(foreach l,cc $(filter cuda mpi,$(FOUND)), \
	$(call usable,$(foreach f,$(SHARED),$(call in,$f)),$l $(ALWAYS_LINKED)))))

include tools/library.mk

# After a failed build: a program whose .cu file does not compile loses the
# library that the file is named after, or else all of CUDA. This fails if
# anything else is still not built.
ON_GPU := cuda cublas cusparse cub ptx hopper
broken = $(patsubst $(OBJ)/%.o.failed,%,$(wildcard $($1_objects:%=%.failed)))
lost = $(sort $(foreach f,$(basename $(notdir $(call broken,$1))), \
	$(or $(filter-out cuda,$(filter $(lastword $(subst _, ,$f)),$(ON_GPU))),$(ON_GPU))))
BROKEN = $(foreach p,$(CHOSEN),$(if $(call broken,$p),$p))
SOUND = $(patsubst %,$(BIN)/%,$(filter-out $(BROKEN),$(CHOSEN)))
salvage:
	@$(foreach p,$(BROKEN),rm -f $(BIN)/$p && \
		$(MAKE) -f tools/compile.mk LEAVE_OUT='$(call lost,$p)' $(BIN)/$p &&) :
	@$(foreach p,$(BROKEN),echo "warning: $(call broken,$p) does not compile, so" \
		"$(BIN)/$p is built without $(call lost,$p)" >&2;)
	@$(if $(SOUND),$(MAKE) -q -f tools/compile.mk $(SOUND) 2>/dev/null)

# What tools/lint.sh needs in order to parse the sources as the compiler does.
lint-flags:
	@echo $(filter-out -I$(SRC),$(INCLUDES)) $(HAVE) $(LEAN)

-include $(wildcard $(OBJ)/*/*.d $(OBJ)/*/*/*.d $(OBJ)/*/*/*/*.d)
