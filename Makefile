# Every target sets up what it needs. MODEL=, DATA= and ARGS= are passed on to the command.
PYTHON ?= python3
BIN := .venv/bin
RUN := $(BIN)/pyanalysis
BENCHMARKS := softmax_speed softmax_reference deep_run commands dice_speed reading_speed sbc_speed sbc_memory \
	false_alarms correct_samplers many_parameters bridge_error dice_error_rates question_error_rates sbc_false_alarms sbc_fitters \
	review_speed review_false_alarms same_speed evidence_error battery_speed battery_error_rates \
	battery_against_long_chains

# DATA is one argument whatever it holds, so it travels in the environment, not in the command's text.
export GIVEN_DATA := $(value DATA)
export GIVEN_A := $(value A)
export GIVEN_B := $(value B)
unexport DATA A B
data_or = $(if $(GIVEN_DATA),"$$GIVEN_DATA",$(1))

.PHONY: help setup review same evidence compare dice rate versus payout plan sbc battery fit exact studies faults test lint bench clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "  make %-9s %s\n", $$1, $$2}' Makefile

setup: .venv/installed ## Install pyanalysis into .venv

review: setup ## Look for bugs in a Stan program: yours with MODEL= and DATA=, or else a correct example
	@$(RUN) review $(or $(MODEL),examples/visits_poisson.stan) $(call data_or,$(if $(MODEL),,examples/visits.json)) \
		--report reports/review.html $(ARGS)

same: setup ## Is a rewrite the same model? MODEL="OLD.stan NEW.stan" DATA=FILE.json
	@$(RUN) same $(or $(MODEL),examples/visits_poisson.stan examples/visits_poisson_fast.stan) \
		$(call data_or,$(if $(MODEL),,examples/visits.json)) --report reports/same.html $(ARGS)

evidence: setup ## Bayes factors between Stan programs: MODEL="A.stan B.stan" DATA=FILE.json
	@$(RUN) evidence $(or $(MODEL),examples/visits.stan examples/visits_poisson.stan) \
		$(call data_or,$(if $(MODEL),,examples/visits.json)) --report reports/evidence.html $(ARGS)

compare: setup ## Judge Stan's posteriors and Bayes factors against the exact ones
	@$(RUN) compare $(MODEL) $(call data_or,) --report reports/compare.html $(ARGS)

dice: setup ## Judge whether dice are fair: yours with DATA=, or else four published ones
	@$(RUN) dice $(call data_or,) --report reports/dice.html $(ARGS)

rate: setup ## Judge a drop rate or a pity system: DATA=44/300 ARGS="--fair 20%"
	@$(RUN) rate $(call data_or,dream-pearls) --report reports/rate.html $(ARGS)

versus: setup ## Do two rates or dice differ? A=400/2000 B=300/2000, or DATA= for one file with both
	@$(RUN) versus $(if $(GIVEN_A),"$$GIVEN_A" $(if $(GIVEN_B),"$$GIVEN_B"),$(call data_or,$(if $(ARGS),,wolf-white wolf-red))) --report reports/versus.html $(ARGS)

payout: setup ## Judge a log of bets and wins: DATA=spins.csv ARGS="--fair 92% --top-prize 100"
	@$(RUN) payout $(call data_or,$(if $(ARGS),,examples/spins.csv --paytable examples/paytable.csv)) --report reports/payout.html $(ARGS)

plan: setup ## How many rolls, trials or spins would tell? ARGS="--sides 20 --bias 30%"
	@$(RUN) plan $(ARGS)

sbc: setup ## Calibrate a model by simulation; for your own, ARGS="--stan FILE --simulator FILE.py:NAME"
	@$(RUN) sbc $(or $(MODEL),$(if $(findstring --simulator,$(ARGS))$(findstring --stan,$(ARGS)),,dirichlet)) $(ARGS)

battery: setup ## Try a kernel or a sampler on hard targets; for your own, ARGS="--kernel FILE.py:NAME"
	@$(RUN) battery $(if $(findstring --kernel,$(ARGS))$(findstring --sampler,$(ARGS)),,--kernel examples/battery_numpy.py:hmc) \
		--report reports/battery.html $(ARGS)

fit: setup ## Fit one model in Stan, with the exact values beside it
	@$(RUN) fit $(or $(MODEL),softmax) $(call data_or,foletta) $(ARGS)

exact: setup ## Show the exact posterior and Bayes factor
	@$(RUN) exact $(or $(MODEL),softmax) $(call data_or,foletta) $(ARGS)

studies: setup ## Build the six worked studies, as reports/NAME.html
	@status=0; for name in speedrun casino sharpshooter classics power collection; do \
		$(RUN) study $$name --report reports/$$name.html $(ARGS) || status=$$?; echo; \
	done; exit $$status

faults: setup ## Plant known faults, and show which rules catch them
	@$(RUN) faults --report reports/faults.html $(ARGS)

test: .venv/installed-test ## Run the tests, on real CmdStan
	$(BIN)/pytest -q -n auto --dist worksteal $(ARGS)

lint: .venv/installed-lint ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup ## Measure every figure in docs/benchmarks.md (about two hours); ARGS=NAME for one script
	@for name in $(or $(ARGS),$(BENCHMARKS)); do \
		echo "== $$name"; OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/$$name.py || exit; \
	done
	$(if $(ARGS),,@$(RUN) faults --long --seed 1)

clean: ## Remove .venv and the reports
	rm -rf .venv reports

.venv/created:
	@$(PYTHON) .ci/make_venv.py .venv >&2
	@touch $@

.venv/installed: pyproject.toml | .venv/created
	@echo "Installing pyanalysis and its libraries into .venv." >&2
	@$(BIN)/python -m pip install -qq --editable . >&2
	@touch $@

.venv/installed-%: .venv/installed
	@$(BIN)/python -m pip install -qq --editable ".[$*]" >&2
	@touch $@
