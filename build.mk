# The workbook's commands. `make help` lists them.
#
# Goals run one after another and every tool is looked for inside a recipe, so
# `make setup all` finds what `setup` has just installed. The compilers run in
# parallel under tools/compile.mk.
.NOTPARALLEL:
.DEFAULT_GOAL := help
MAKEFLAGS += --no-print-directory

MACHINE ?= local
BUILD ?= build
PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

# make has a LINT of its own, which names a program.
ifeq ($(origin LINT),default)
LINT = 0
endif

# Settings reach the tools through the environment, never through a command
# line, so the shell cannot mistake them for code.
export MACHINE BUILD PYTHON ONLY FULL AGAIN FORCE HOSTFILE CUDA LINT FUTHARK
export COURSE_DATA MODEL_DATA CASES OPENACC PATIENCE MEMORY MINIMAL EXTRAS STUDENT UNCONFINED
export CPU_ARCH GPU_ARCH WITHOUT STRICT SANITIZE
# These are a user's own words, in which a dollar sign is only a dollar sign.
override NAME := $(value NAME)
override AUTHOR := $(value AUTHOR)
override PREFIX := $(value PREFIX)
override DESTDIR := $(value DESTDIR)
override CSV := $(value CSV)
override SUBMISSIONS := $(value SUBMISSIONS)
override ASSIGNMENTS := $(value ASSIGNMENTS)
override MOODLE := $(value MOODLE)
override CANVAS := $(value CANVAS)
export NAME AUTHOR PREFIX DESTDIR CSV SUBMISSIONS ASSIGNMENTS MOODLE CANVAS

BOOK = PYTHONPATH=tools $(PYTHON) -B -m book
COMPILE = sh tools/configure.sh && $(MAKE) -j$(JOBS) -f tools/compile.mk
COMPILE_ALL = MAKE='$(MAKE)' JOBS=$(JOBS) sh tools/build.sh $(GO_ON)

# A kernel that does not compile costs a run only its own rungs.
run profile: GO_ON = --go-on
export ONLY_TESTS := $(value ONLY)
test install: override ONLY =
test install: override STUDENT =

.PHONY: help all setup tangle build sim run report test check check-large stale \
	profile sanitize pack lint format clean always exercise grade handin html \
	figures dist lib install uninstall names whole-book calibrate wheels handout autograder

help: ## list these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' \
		build.mk
	@echo '  make build/gpusim compile only the simulator, for your own CUDA programs'
	@echo 'docs/running.md explains the settings (MACHINE, ONLY, GPU_ARCH, ...).'

all: names run whole-book ## tangle, build, run the experiments, write build/report.pdf

setup: ## install what is missing; CUDA=1, OPENACC=1, FUTHARK=1 and LINT=1 add those
	@$(if $(filter-out setup $(BUILD)/gpusim,$(MAKECMDGOALS))$(filter-out \
		$(MAKECMDGOALS),$(BUILD)/gpusim),,SIMULATOR_ONLY=1) sh tools/setup.sh

tangle: ## write tangled/ from chapters/
	@$(BOOK) tangle

build: ## compile the programs into build/bin/
	@sh tools/sources.sh && sh tools/configure.sh && $(COMPILE_ALL)

$(BUILD)/bin/%: always
	@sh tools/sources.sh && $(COMPILE) $@

lib: ## compile the library into build/lib/ and build/include/
	@sh tools/sources.sh && $(COMPILE) library \
		$$(. tools/card.sh; [ -n "$$GPU_ARCH" ] || has_one_kind_of_card || echo EVERY_CARD=1)

$(BUILD)/lib/libparperf-sim.a: always
	@sh tools/sources.sh && $(COMPILE) SIM=1 library

sim: ## compile the GPU simulator, and the programs for it into build/sim/
	@sh tools/sources.sh && sh tools/configure.sh
	@if grep -q CAN_SIMULATE "$$BUILD/config.mk"; then $(COMPILE_ALL) SIM=1; \
	else echo "no simulator: it needs Linux and nvcc; run make setup"; fi

$(BUILD)/gpusim: always
	@sh tools/sources.sh && $(COMPILE) SIM=1 $@

$(BUILD)/sim/%: always
	@sh tools/sources.sh && $(COMPILE) SIM=1 $@

run: build sim ## run the experiments; ONLY=name for one chapter, FULL=1 for full sizes
	@$(BOOK) run

profile: build sim ## record only the counts: the simulator's and Nsight Compute's
	@$(BOOK) profile

calibrate: build ## measure this card, and fit pp_sgemm's and the profiler's constants to it
	@$(BOOK) calibrate

report: tangle ## write figures/, report.md, docs/book/ and build/report.pdf; ONLY=name for one chapter
	@$(BOOK) report

# A name that cannot be set is refused before the long steps.
names:
	@[ -z "$$AUTHOR" ] || $(BOOK) names

whole-book: tangle
	@ONLY= STUDENT= $(BOOK) report

figures: tangle ## draw only the figures, into build/figures/; needs no pandoc or LaTeX
	@$(BOOK) figures

html: tangle ## write the web edition into build/html/
	@$(BOOK) html

exercise: tangle ## start exercises/NAME/: a program with holes to fill, or an assignment
	@$(BOOK) exercise

grade: ## judge exercises/NAME/, or a class's SUBMISSIONS; CSV=file keeps the marks
	@$(BOOK) grade

handin: ## write your code, marks and answers for NAME as a PDF and an archive; give AUTHOR
	@$(BOOK) handin

handout: tangle ## pack what students need, with no solution, into build/handout.tar.gz
	@ONLY= STUDENT=1 $(BOOK) report && $(BOOK) handout

autograder: tangle ## pack the grading of NAME as a zip for Gradescope
	@$(BOOK) autograder

test: tangle build $(BUILD)/gpusim sim $(BUILD)/lib/libparperf-sim.a ## run the tests; ONLY=name for a chapter's, or a folder's in tests/
	@sh tools/test.sh

check: build sim ## check every rung on small, awkward sizes
	@$(BOOK) check

check-large: build ## check every rung on huge sizes (minutes, tens of gigabytes)
	@$(BOOK) check-large

sanitize: build ## check the GPU rungs under compute-sanitizer (needs a GPU)
	@sh tools/sanitize.sh

stale: ## list the results that are older than their code
	@$(BOOK) stale

pack: ## pack this machine's results into build/results-MACHINE.tar.gz
	@$(BOOK) pack

dist: whole-book ## pack the project and its PDF into build/parallel-performance.tar.gz
	@$(BOOK) dist

install: names build lib sim whole-book html ## install the programs, the library and the book under PREFIX
	@$(BOOK) install

wheels: ## build what pip installs, into build/wheels/
	@sh tools/sources.sh && $${PYTHON:-python3} -m pip wheel --quiet --no-deps \
		--wheel-dir "$$BUILD/wheels" packages/gpusim packages/parperf && ls "$$BUILD"/wheels/*.whl

uninstall: ## remove them again
	@$(BOOK) uninstall

lint: tangle ## run the formatter, the linters and the type checker
	@sh tools/configure.sh && sh tools/lint.sh

format: ## apply clang-format's changes to the chapters
	@$(BOOK) format

clean: ## remove build/; results and edits are kept
	rm -rf build
